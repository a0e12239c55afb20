"""The numbers that define a study. The defaults are explained in docs/method.md."""

from dataclasses import dataclass

STRATEGY_LABELS = {
    "baseline": "Baseline",
    "opportunity-gap": "Opportunity Gap",
    "potential": "Potential",
    "hybrid": "Hybrid",
    "personalized": "Personalized",
}
PERSONALIZED = "personalized"


@dataclass(frozen=True)
class Protocol:
    tags_per_participant: int = 20
    items_per_page: int = 6
    ideal_above: float = 0.65
    retire_above: int = 9
    hold_minutes: int = 10
    replace_spent_tags: bool = True

    min_applications: int = 3
    min_members: int = 2
    # Estimated relevance has no curated vocabulary behind it to keep junk out.
    min_members_estimated: int = 5
    min_offerable: int = 6
    excluded_tags: tuple[str, ...] = ()

    baseline_from: float = 0.1
    baseline_to: float = 0.5
    potential_over_all_items: bool = False
    similar_tags: int = 50

    equal_totals: bool = False
