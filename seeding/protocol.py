"""The numbers that define a study. The defaults are explained in docs/method.md."""

from dataclasses import dataclass, field

FEW = 10  # people in an arm, below which no simulation has checked the statistics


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
    excluded_tags: list[str] = field(default_factory=list)

    baseline_from: float = 0.1
    baseline_to: float = 0.5
    potential_over_all_items: bool = False
    similar_tags: int = 50
    # Adaptive offers only this most popular share of the tagged items, which people tend to know.
    adaptive_popular_share: float = 0.333

    equal_totals: bool = False
    # How many tags to ask people without history whether they know; 0 leaves the step out.
    known_tags_offered: int = 0

    mark_unseen: bool = False
    attention_checks: int = 0
    fast_seconds: float = 0  # a median time per page below this is flagged

    def members_needed(self, estimated: bool) -> int:
        return self.min_members_estimated if estimated else self.min_members

    def checks_due(self, answered: int, pages: int) -> int:
        """How many attention checks have come by then. They are spread evenly among the pages."""
        return min(answered * (self.attention_checks + 1) // pages, self.attention_checks)


# The protocol with every departure from Kumar et al. turned off.
PAPER = Protocol(
    min_applications=1,
    min_members=1,
    min_members_estimated=1,
    min_offerable=1,
    replace_spent_tags=False,
    hold_minutes=0,
    equal_totals=True,
    potential_over_all_items=True,
)
