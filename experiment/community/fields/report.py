"""How each field is used. Blocked members are left out."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Q

from experiment.catalogue.models import Dataset
from experiment.community import history
from experiment.community.models import Application, FieldSetup, Showing
from experiment.community.rulings import rulings_of

APPLICATIONS = ["member", "item", "tag", "time", "source", "field", "field_name"]


def uses(dataset: Dataset, setup: FieldSetup) -> list[dict[str, Any]]:
    """For each field, its applications and tags, and acceptance under each way of merging."""
    from seeding.rates import clustered_rate

    blocked = history.blocked_members(dataset)
    rulings = rulings_of(dataset.pk)
    rows = Application.objects.filter(dataset=dataset).exclude(field="").exclude(member__in=blocked)
    placed = {
        (field, rulings.kept(key), member, item)
        for field, key, member, item in rows.values_list("field", "key", "member", "item")
        if key not in rulings.barred and item not in rulings.items
    }
    showings = Showing.objects.filter(dataset=dataset).exclude(field="").exclude(member__in=blocked)
    by_member = showings.values_list("field", "method", "member").annotate(
        shown=Count("id"), accepted=Count("id", filter=Q(outcome=Showing.Outcome.ACCEPTED))
    )

    def arms(field: str) -> Iterator[dict[str, Any]]:
        for method in sorted({row[1] for row in by_member if row[0] == field}):
            own = [row[3:] for row in by_member if row[:2] == (field, method)]
            shown, accepted = map(list, zip(*own, strict=True))
            counts = {"members": len(own), "shown": sum(shown), "accepted": sum(accepted)}
            yield counts | {"method": method, "rate": clustered_rate(accepted, shown)}

    def use(field: str) -> dict[str, Any]:
        keys = [key for where, key, _, _ in placed if where == field]
        return {"applications": len(keys), "tags": len(set(keys)), "arms": list(arms(field))}

    return [use(field) | {"label": label} for field, label in setup.labels.items()]


def application_rows(dataset: Dataset, setup: FieldSetup, with_ids: bool) -> Iterator[list[object]]:
    """Those since the import, and any imported that has a field. Without `with_ids`, members
    are only numbered."""
    log, labels, numbers = history.applications_frame(dataset), setup.labels, dict[str, int]()
    participants: dict[str, int] = {}
    log = log[(log["source"] != "import") | (log["field"] != "")]
    log = log.assign(time=log["time"].dt.strftime("%Y-%m-%dT%H:%M:%S+00:00").fillna(""))
    for member, *rest, field in log[APPLICATIONS[:-1]].itertuples(index=False):
        who: str | int
        if rest[-1] == Application.Source.STUDY:
            # Who took part is for the study's researchers, not for all who share its data set.
            who = f"participant {participants.setdefault(member, len(participants) + 1)}"
        else:
            who = member if with_ids else numbers.setdefault(member, len(numbers) + 1)
        yield [who, *rest, field, labels.get(field, "")]
