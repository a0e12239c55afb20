"""One strategy's seed set as a researcher reads it: tags, scores and first pages."""

from typing import Any

from seeding.candidates import Candidates
from seeding.dealing.adaptive import SHORTLIST, outlook
from seeding.errors import InputError
from seeding.shortfalls import shortfalls
from seeding.strategies import (
    PERSONALIZED,
    STRATEGY_LABELS,
    Pick,
    personalized,
    prospects,
    rank_for_all,
)


def describe_seed_set(
    candidates: Candidates, strategy: str, seed: int, member: str | None
) -> dict[str, Any]:
    """`member` is whom Personalized is for."""
    protocol = candidates.protocol
    top = protocol.tags_per_participant
    picks = rank_for_all(candidates, strategy, seed)
    notes = shortfalls(candidates, {STRATEGY_LABELS[strategy]: picks})
    if strategy == PERSONALIZED:
        histories = personalized.member_histories(candidates, [member or ""])
        if not len(histories[0]):
            raise InputError(f"Member {member!r} has no tagging history in this data set.")
        (picks,) = personalized.rank_for_each(candidates, histories, top)

    starts = prospects(candidates, strategy, SHORTLIST)

    def describe(pick: Pick) -> dict[str, Any]:
        items = list(candidates.offers(pick.tag))
        in_order = outlook(starts[pick.tag], {}, {}, protocol).items if starts else items
        first_page = in_order[: protocol.items_per_page]
        return {
            "tag": candidates.folksonomy.tags[pick.tag],
            "score": pick.score,
            "filled": pick.filled,
            "offerable": len(items),
            "items": first_page,
            "titles": candidates.corpus.items.loc[first_page, "title"].tolist(),
        }

    return {
        "strategy": strategy,
        "candidates": len(candidates.tags),
        "tags": [describe(pick) for pick in picks[:top]],
        "provenance": candidates.caveats,
        "notes": [*(caveat["note"] for caveat in candidates.caveats), *notes],
    }
