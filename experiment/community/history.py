"""A community's whole record: what was imported, and the rows since.

Left out are hidden and weeded tags, weeded items, everything by blocked members, and applications
that members removed. Merged tags count as the kept ones.
"""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from django.db.models import Case, Count, QuerySet, Sum, Value, When
from django.db.models.functions import TruncDate

from experiment.catalogue.models import Dataset, Snapshot
from experiment.community.models import Activity, Application, Member, Retraction, Vote
from experiment.community.rulings import Rulings, rulings_of

if TYPE_CHECKING:
    import pandas as pd

FIELDS = ("day", "key", "kind", "member", "prompted")


def blocked_members(dataset: Dataset) -> QuerySet[Any, str]:
    blocked = Member.objects.filter(site=dataset.pk, blocked=True)
    return blocked.values_list("external_id", flat=True)


def activity_frame(
    dataset: Dataset,
    start: date | None = None,
    end: date | None = None,
    by: Sequence[str] = FIELDS,
) -> "pd.DataFrame":
    """`count` by these fields, from `start` up to the day before `end`. `day` is a datetime64.

    Imported totals have no days, so they are not here. Fewer fields make a far smaller frame.
    """
    import pandas as pd

    from experiment.catalogue import logs

    rulings = rulings_of(dataset.pk)
    votes = _as_activity(_standing_votes(dataset, rulings))
    parts = []
    for rows, total in ((_shown(Activity, dataset, rulings), Sum("count")), (votes, Count("pk"))):
        rows = rows.filter(day__gte=start or date.min, day__lt=end or date.max)
        summed = rows.values_list(*by).annotate(total=total).order_by()
        parts.append(pd.DataFrame(list(summed), columns=[*by, "count"]))
    without = rulings.barred, frozenset(blocked_members(dataset))
    for log in dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS):
        counts = logs.counts_in(log, tuple(by), start, end, *without)
        parts.append(counts.assign(prompted=False)[[*by, "count"]])
    types = {"day": "datetime64[s]", "prompted": "bool", "count": "int64"}
    typed = [part.astype({name: types.get(name, "str") for name in part.columns}) for part in parts]
    counts = pd.concat(typed)
    if rulings.merged and "key" in by:
        counts["key"] = counts["key"].map(rulings.kept).astype("str")
    return counts.groupby(list(by), as_index=False)[["count"]].sum()


def live_days(dataset: Dataset) -> set[tuple[date, str]]:
    """Each day and kind of use that the site or the API has counted."""
    counted = Activity.objects.filter(dataset=dataset)
    votes = _as_activity(Vote.objects.filter(dataset=dataset))
    return set(counted.values_list("day", "kind").union(votes.values_list("day", "kind")))


def _as_activity(votes: QuerySet[Vote]) -> QuerySet[Any]:
    return votes.annotate(
        day=TruncDate("time"),
        kind=Case(When(value=1, then=Value("up")), default=Value("down")),
        prompted=Value(False),
    )


def _standing_votes(dataset: Dataset, rulings: Rulings) -> QuerySet[Vote]:
    """Of someone's thumbs on tags since merged, only the latest."""
    votes = _shown(Vote, dataset, rulings).exclude(item__in=rulings.items)
    if not rulings.merged:
        return votes
    rows = list(votes.order_by("time", "pk").values_list("pk", "member", "item", "key"))
    latest = {(member, item, rulings.kept(key)): pk for pk, member, item, key in rows}
    return votes.exclude(pk__in={row[0] for row in rows}.difference(latest.values()))


def applications_frame(dataset: Dataset) -> "pd.DataFrame":
    """`member`, `item`, `tag`, `time` (UTC, without a zone), `source` and `field`, the import's
    first."""
    from seeding.folksonomy import tag_key

    rulings = rulings_of(dataset.pk)
    log = unmerged_applications(dataset, rulings)
    if not rulings.merged:
        return log
    keys = {tag: tag_key(tag) for tag in log["tag"].unique()}
    spellings = {keys[tag]: tag for tag in reversed(keys)}
    ends = {tag: rulings.kept(key) for tag, key in keys.items()}
    kept = {t: spellings.get(end, end) for t, end in ends.items() if len(rulings.keys_of(end)) > 1}
    joined = log[log["tag"].isin(kept)]
    joined = joined.assign(tag=joined["tag"].map(kept), published=joined["source"] == "study")
    log.loc[joined.index, "tag"] = joined["tag"]
    # As without a merge, a member's earliest stands, and their own before a study's.
    named = joined[joined["member"] != ""].sort_values(["published", "time"], na_position="first")
    repeated = named.index[named.duplicated(["member", "item", "tag"])]
    return log.drop(repeated).reset_index(drop=True)


def unmerged_applications(dataset: Dataset, rulings: Rulings) -> "pd.DataFrame":
    """As `applications_frame`, but with each tag as it was typed."""
    import numpy as np
    import pandas as pd

    from experiment.catalogue import store

    folksonomy = store.open_corpus(dataset.imported_corpus()).folksonomy
    imported = folksonomy.to_frame().assign(source="import", field="")
    rows = _shown(Application, dataset, rulings).exclude(item__in=rulings.items).order_by("id")
    live = pd.DataFrame(list(rows.values_list(*imported.columns)), columns=imported.columns)
    live["time"] = pd.to_datetime(live["time"], utc=True).dt.tz_localize(None)

    hidden = np.isin(folksonomy.tag, folksonomy.tag_positions(rulings.barred))
    hidden |= imported["item"].isin(rulings.items).to_numpy()
    imported = imported[~hidden & ~imported["member"].isin(list(blocked_members(dataset)))]
    removed = set(Retraction.objects.filter(dataset=dataset).values_list("member", "item", "key"))
    active = {*live["member"], *(member for member, _, _ in removed)} - {""}
    theirs = imported[imported["member"].isin(active)]
    earlier = dict(zip(_identities(theirs), theirs.index, strict=True))
    # An imported application that was given a field has a retraction and a live twin.
    twins = {
        one: f for one, f in zip(_identities(live), live["field"], strict=True) if one in earlier
    }
    imported.loc[[earlier[one] for one in twins], "field"] = list(twins.values())
    removed -= twins.keys()
    imported = imported.drop([earlier.pop(one) for one in removed & earlier.keys()])
    # Applying again what one applied before the import is no new application.
    live = live[np.array([one not in earlier for one in _identities(live)], dtype=bool)]
    return pd.concat([imported, live.astype(imported.dtypes.to_dict())], ignore_index=True)


def _identities(applications: "pd.DataFrame") -> list[tuple[str, str, str]]:
    from seeding.folksonomy import tag_key

    keys = map(tag_key, applications["tag"])
    return list(zip(applications["member"], applications["item"], keys, strict=True))


def _shown(
    model: type[Activity | Application | Vote], dataset: Dataset, rulings: Rulings
) -> QuerySet[Any]:
    rows = model.objects.filter(dataset=dataset).exclude(key__in=rulings.barred)
    return rows.exclude(member__in=blocked_members(dataset))
