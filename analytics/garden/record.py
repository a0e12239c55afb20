"""What was decided, and what it did to the data set."""

from collections.abc import Iterator, Sequence
from typing import Any

from analytics.garden import proposing
from analytics.garden.reviewing import token_of
from experiment.catalogue.models import Dataset
from experiment.community import freezing, history
from experiment.community.decisions import decisions_of
from experiment.community.models import Application, Decision, HiddenTag, Retraction
from seeding.gardening.proposals import Action

COLUMNS = (
    *("batch", "decided_at", "decision", "kind", "action", "subject", "title", "into"),
    *("reason", "applications", "gain_bits"),
)


def titles_of(dataset: Dataset, decisions: Sequence[Decision]) -> dict[int, str]:
    """By decision, for those about an item that has a title."""
    items = [one for one in decisions if one.action == Action.WEED_ITEM]
    about = {one.subject for one in items}
    titles = dict(dataset.items.filter(external_id__in=about).values_list("external_id", "title"))
    return {one.pk: titles[one.subject] for one in items if one.subject in titles}


def decision_rows(dataset: Dataset) -> Iterator[list[Any]]:
    """The earliest first. A change that was not proposed as it stands has no figures."""
    decisions = list(decisions_of(dataset).order_by("id"))
    result, titles = proposing.stored(dataset), titles_of(dataset, decisions)
    proposed = {row["id"]: row for row in result["proposals"]} if result else {}
    batches: dict[Any, int] = {}
    for one in decisions:
        row = proposed.get(token_of(one.change), {})
        yield [
            batches.setdefault(one.batch, len(batches) + 1),
            one.decided_at.isoformat(timespec="seconds"),
            "accepted" if one.accepted else "rejected",
            one.kind or "own",
            *(one.action, one.subject, titles.get(one.pk), one.into, one.reason),
            *(row.get("applications"), row.get("gain")),
        ]


def effect(dataset: Dataset) -> dict[str, Any]:
    """The import beside the latest snapshot, which may have yet to catch up with the decisions."""
    before, after = dataset.imported_corpus().summary or dataset.summary, dataset.summary
    job = freezing.latest_freeze(dataset)
    since = (
        Application.objects.filter(dataset=dataset),
        Retraction.objects.filter(dataset=dataset),
        HiddenTag.objects.filter(dataset=dataset),
        history.blocked_members(dataset),
    )
    return {
        "before": before,
        "after": after,
        "gain": after["efficiency"] - before["efficiency"],
        "accepted": decisions_of(dataset).filter(accepted=True).count(),
        "rejected": decisions_of(dataset).filter(accepted=False).count(),
        "job": job if job and (job.unfinished or job.retryable) else None,
        "includes_site": any(rows.exists() for rows in since),
    }
