"""Which proposals still await a decision, and deciding on them."""

import json
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.community import decisions
from experiment.community.models import Decision
from seeding.gardening.fates import tag_fates
from seeding.gardening.proposals import Action, Change, Kind, Proposal

# A kept proposal, as JSON.
Row = dict[str, Any]


def token_of(change: Change) -> str:
    """Names a change in a form, whatever its text, and however often proposals are worked out."""
    text = json.dumps([change.action, change.subject, change.into])
    return sha256(text.encode()).hexdigest()[:16]


def change_of(row: Row) -> Change:
    return Change(Action(row["action"]), row["subject"], row["into"])


class Review:
    """What the decisions so far, each accepted or not, leave open."""

    def __init__(self, decided: Mapping[Change, bool]) -> None:
        accepted = [change for change, yes in decided.items() if yes]
        self.decided = decided
        self.fates = tag_fates(accepted)
        self.kept = set(self.fates.values())
        self.apart = {self._pair(c) for c, yes in decided.items() if c.into and not yes}

    @classmethod
    def of(cls, dataset: Dataset) -> "Review":
        return cls(decisions.decided(dataset))

    def end(self, key: str) -> str | None:
        return self.fates.get(key, key)

    def is_open(self, change: Change) -> bool:
        if change.action == Action.WEED_ITEM:
            return change not in self.decided
        if change in self.decided or change.subject in self.fates:
            return False
        if change.action == Action.WEED_TAG:
            return change.subject not in self.kept  # or the tags merged into it would go too
        joins = self.end(change.into) not in (None, change.subject)
        return joins and self._pair(change) not in self.apart

    def pending(self, rows: Iterable[Row]) -> list[Row]:
        """`ends_as` names the tag that a merge would now keep, if that is not the one proposed."""
        return [
            row | {"ends_as": self.fates.get(row["into"])}
            for row in rows
            if self.is_open(change_of(row))
        ]

    def _pair(self, merge: Change) -> frozenset[str | None]:
        return frozenset(map(self.end, (merge.subject, merge.into)))


def matching(rows: Iterable[Row], search: str) -> list[Row]:
    from seeding.folksonomy import tag_key

    words = tag_key(search).split()
    named = ((row, f"{row['subject']} {row['name']} {row['into']}".casefold()) for row in rows)
    return [row for row, names in named if all(word in names for word in words)]


def accept(
    dataset: Dataset, rows: Iterable[Row], reverse: Collection[str], owner: Any
) -> list[Decision]:
    """In order, passing over any that an earlier one makes moot."""
    review, chosen = Review.of(dataset), []
    for row in rows:
        change, reason = change_of(row), row["reason"]
        if not review.is_open(change):
            continue
        if row["id"] in reverse and (other := review.end(change.into)):
            change = Change(Action.MERGE, other, change.subject)
            reason = f"Proposed the other way round: {reason}"
        chosen.append(_proposal(row, change, reason))
        review = Review({**review.decided, change: True})
    return decisions.accept(dataset, chosen, owner)


def reject(dataset: Dataset, rows: Iterable[Row], owner: Any) -> list[Decision]:
    pending = Review.of(dataset).pending(rows)
    chosen = [_proposal(row, change_of(row), row["reason"]) for row in pending]
    return decisions.reject(dataset, chosen, owner)


def _proposal(row: Row, change: Change, reason: str) -> Proposal:
    return Proposal(Kind(row["kind"]), change, 0, reason, row["applications"], (), row["gain"])
