"""Accepting, rejecting and undoing changes. Each is all or nothing, and can be repeated safely."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.community import freezing
from experiment.community.models import Decision, TrialTag
from experiment.community.rulings import rulings_of
from experiment.community.suggestions import fitting
from seeding.errors import InputError
from seeding.gardening.fates import tag_fates
from seeding.gardening.proposals import Action, Change, Proposal

MOST_ACCEPTED = 20_000  # queries name them all, and SQLite takes only so many parameters
LONGEST_NAME = 1000  # in bytes, as PostgreSQL must index two


@dataclass(frozen=True)
class Batch:
    """Decisions made together."""

    id: UUID
    accepted: bool
    owner: Any
    decided_at: datetime
    decisions: list[Decision]


def decisions_of(dataset: Dataset) -> QuerySet[Decision]:
    return Decision.objects.filter(dataset=dataset)


def decided(dataset: Dataset) -> dict[Change, bool]:
    """Whether each change was accepted, the earliest first."""
    return {one.change: one.accepted for one in decisions_of(dataset).order_by("id")}


def batches(dataset: Dataset) -> list[Batch]:
    """The latest first."""
    rows = decisions_of(dataset).select_related("owner").order_by("-decided_at", "batch", "id")
    groups = [list(group) for _, group in groupby(rows, lambda one: one.batch)]
    return [Batch(g[0].batch, g[0].accepted, g[0].owner, g[0].decided_at, g) for g in groups]


def accept(
    dataset: Dataset, changes: Iterable[Change | Proposal], owner: Any = None
) -> list[Decision]:
    """Gives those that are new. They hold on the site at once, and a freeze is queued."""
    with transaction.atomic():
        before = _locked(dataset)
        standing = [one for one in before.values() if one.accepted]
        new = _unsaved(dataset, changes, owner, accepted=True)
        new = [one for one in new if not (one.change in before and before[one.change].accepted)]
        if len(standing) + len(new) > MOST_ACCEPTED:
            raise InputError(f"A data set takes {MOST_ACCEPTED:,} accepted changes. Undo some.")
        _refuse_conflicts(standing, new)
        _refuse_hidden_ends(dataset, standing, new)
        _refuse_trial_tags(dataset, new)
        rejected = [before[one.change].pk for one in new if one.change in before]
        Decision.objects.filter(pk__in=rejected).delete()
        Decision.objects.bulk_create(new)
    if new:
        _follow_up(dataset, owner)
    return new


@transaction.atomic
def reject(
    dataset: Dataset, changes: Iterable[Change | Proposal], owner: Any = None
) -> list[Decision]:
    """Gives those that are new. Nothing changes, but that they count as decided."""
    before, wanted = _locked(dataset), _unsaved(dataset, changes, owner, accepted=False)
    for one in wanted:
        if one.change in before and before[one.change].accepted:
            raise InputError(f"{one}: that has been accepted. Undo it first.")
    return Decision.objects.bulk_create(one for one in wanted if one.change not in before)


def undo(dataset: Dataset, which: UUID | str | Iterable[Change], owner: Any = None) -> int:
    """Forget a batch, given by its id, or the decisions on these changes, and count them."""
    with transaction.atomic():
        before = _locked(dataset)
        if isinstance(which, UUID | str):
            undone = [one for one in before.values() if str(one.batch) == str(which)]
        else:
            undone = [before[change] for change in set(map(_checked, which)) if change in before]
        Decision.objects.filter(pk__in=[one.pk for one in undone]).delete()
    if any(one.accepted for one in undone):
        _follow_up(dataset, owner)
    return len(undone)


def _follow_up(dataset: Dataset, owner: Any) -> None:
    # A freeze that is running may have missed this. Another then waits behind it.
    freezing.queue_freeze(dataset, owner)
    fitting.after_taking_away(dataset.pk)


def _locked(dataset: Dataset) -> dict[Change, Decision]:
    """Researchers take turns, or two could each add half of a cycle."""
    Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)
    return {one.change: one for one in decisions_of(dataset)}


def _unsaved(
    dataset: Dataset, changes: Iterable[Change | Proposal], owner: Any, accepted: bool
) -> list[Decision]:
    shared = {"owner": owner, "accepted": accepted, "batch": uuid4(), "decided_at": timezone.now()}
    rows: dict[Change, Decision] = {}
    for one in changes:
        change = _checked(one.change if isinstance(one, Proposal) else one)
        why = {"kind": one.kind, "reason": one.reason} if isinstance(one, Proposal) else {}
        rows.setdefault(change, Decision(dataset=dataset, **vars(change), **why, **shared))
    return list(rows.values())


def _checked(change: Change) -> Change:
    from seeding.folksonomy import tag_key

    if change.action != Action.WEED_ITEM:
        change = replace(change, subject=tag_key(change.subject))
    merging = change.action == Action.MERGE
    change = replace(change, into=tag_key(change.into) if merging else "")
    for name in [change.subject, change.into][: 1 + merging]:
        if not 0 < len(name.encode()) <= LONGEST_NAME or "\0" in name:
            raise InputError(f"Name each tag or item, in at most {LONGEST_NAME:,} bytes of text.")
    if change.subject == change.into:
        raise InputError(f"“{change.subject}” cannot be merged into itself. Name another tag.")
    return change


def _refuse_conflicts(standing: Sequence[Decision], new: Sequence[Decision]) -> None:
    """Merges may form chains, and weeding a tag takes along those merged into it."""
    fates = {one.subject: one for one in standing if one.action != Action.WEED_ITEM}
    for one in new:
        if one.action == Action.WEED_ITEM:
            continue
        if other := fates.get(one.subject):
            raise _conflict(one, other, "a tag can be merged or weeded only once")
        step = fates.get(one.into)
        while step:
            if step.into == one.subject:
                raise _conflict(one, step, "the merges would go round in a circle")
            if not step.into and step.pk:
                raise _conflict(one, step, "the tag to keep is weeded")
            step = fates.get(step.into)
        fates[one.subject] = one


def _conflict(one: Decision, other: Decision, why: str) -> InputError:
    remedy = "Undo the latter first" if other.pk else "Choose one of the two"
    return InputError(f"Nothing changed, as {why}. {one} conflicts with: {other}. {remedy}.")


def _refuse_hidden_ends(
    dataset: Dataset, standing: Sequence[Decision], new: Sequence[Decision]
) -> None:
    """Such a merge would weed its tag without saying so."""
    hidden = rulings_of(dataset.pk).hidden
    ends = tag_fates(one.change for one in (*standing, *new))
    for one in new:
        if one.into and (barred := hidden & {one.into, ends[one.subject]}):
            raise InputError(
                f"Nothing changed. {one} would remove it, as a moderator has hidden "
                f"“{min(barred)}”. Keep another tag, or have that one shown again."
            )


def _refuse_trial_tags(dataset: Dataset, new: Sequence[Decision]) -> None:
    """Losing a seeded tag or a control spoils the comparison."""
    going = {one.subject for one in new if one.action != Action.WEED_ITEM}
    running = TrialTag.objects.filter(trial__dataset=dataset, trial__stopped_at=None)
    needed: dict[str, list[str]] = {}
    for tag in running.select_related("trial"):
        if tag.key in going:
            needed.setdefault(str(tag.trial), []).append(f"“{tag.tag}”")
    if needed:
        uses = (f"The running trial “{t}” uses {', '.join(tags)}." for t, tags in needed.items())
        raise InputError(
            f"Nothing changed. {' '.join(uses)} Merging away or weeding a trial's tag would "
            "spoil its results. Leave such tags out, or stop the trial first."
        )
