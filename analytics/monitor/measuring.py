"""How a study is going. Nothing here reads every page answered, or every participant's row."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from statistics import quantiles
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count, Func, IntegerField, Max, Q
from django.utils import timezone

from experiment.campaigns.status import delivered_by_condition
from experiment.jobs.models import Job
from experiment.studies.models import Condition, Participant, SeedTag, Study, Tally, Task

Step = Participant.Step

STAGES = ("enrolled", "invited", "delivered", "started", "finished", "surveyed")
LEAVERS = ("declined", "withdrawn")
IDLE_MINUTES = 30
RECENT_PEOPLE = 200
_MOST_INTERVALS = 30


def funnel(study: Study, arms: list[Condition]) -> dict[Condition, dict[str, int]]:
    """Also `between`: those who have started, and are on a step with no tag."""
    rows = Participant.objects.filter(condition__in=arms).values_list("condition", "step")
    at: defaultdict[int, Counter[str]] = defaultdict(Counter)
    declined: Counter[int] = Counter()
    for arm, step, count, refusals in rows.annotate(n=Count("*"), no=Count("declined_at")):
        at[arm][step] = count
        declined[arm] += refusals
    mailed = delivered_by_condition(study)

    def stages(arm: int) -> dict[str, int]:
        steps = at[arm]
        return {
            "enrolled": steps.total(),
            "invited": mailed[arm][0],
            "delivered": mailed[arm][1],
            "started": steps.total() - steps[Step.CONSENT] - steps[Step.WITHDRAWN],
            "finished": steps[Step.SURVEY] + steps[Step.DONE],
            "surveyed": steps[Step.DONE],
            "declined": declined[arm],
            "withdrawn": steps[Step.WITHDRAWN],
            "between": steps[Step.KNOWN_TAGS] + steps[Step.CHECK],
        }

    return {arm: stages(arm.pk) for arm in arms}


def responses(study: Study) -> tuple[list[datetime], dict[str, list[int]]]:
    """Round times from the first start to the last event, and how many had got how far by each."""
    people, fields = study.participants, {"Started": "started_at", "Finished": "finished_at"}
    ends = [
        moment
        for field in fields.values()
        for order in (field, f"-{field}")
        for moment in people.exclude(**{field: None})
        .order_by(order)
        .values_list(field, flat=True)[:1]
    ]
    if not ends:
        return [], {}
    first, last = min(ends), max(ends)
    steps = (timedelta(minutes=n) for n in (1, 5, 15, 60, 180, 360, *(720 << n for n in range(12))))
    step = next(step for step in steps if step * _MOST_INTERVALS >= last - first)
    zone = ZoneInfo(study.time_zone)
    first -= (
        first - first.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    ) % step
    edges = [first + n * step for n in range((last - first) // step + 2)]

    def running_total(field: str) -> list[int]:
        spans = ({f"{field}__gte": start, f"{field}__lt": end} for start, end in pairwise(edges))
        return [0, *accumulate(people.filter(**span).count() for span in spans)]

    totals = {label: running_total(field) for label, field in fields.items()}
    return [edge.astimezone(zone) for edge in edges], totals


def open_pages(arms: list[Condition]) -> tuple[dict[Condition, Counter[int]], int]:
    """How many in each arm have stopped at each page, and how many are still answering."""
    idle = Q(dealt_at__lt=timezone.now() - timedelta(minutes=IDLE_MINUTES))
    stopped, answering = {}, 0
    for arm in arms:
        pages = Task.objects.filter(tally__in=arm.tallies.all(), answered_at=None)
        rows = list(
            pages.values_list("position").annotate(gone=Count("id", filter=idle), n=Count("*"))
        )
        stopped[arm] = +Counter({position: gone for position, gone, _ in rows})
        answering += sum(count - gone for _, gone, count in rows)
    return stopped, answering


def page_times(study: Study) -> dict[int, list[float]]:
    """By page, the quartiles in seconds among those who started most recently."""
    recent = study.participants.exclude(started_at=None).order_by("-started_at")[:RECENT_PEOPLE]
    pages = Task.objects.filter(participant__in=list(recent.values_list("pk", flat=True)))
    seconds = defaultdict(list)
    for position, dealt, answered in pages.values_list("position", "dealt_at", "answered_at"):
        if answered:
            seconds[position].append((answered - dealt).total_seconds())
    return {
        position: quantiles(times, method="inclusive") if len(times) > 1 else times * 3
        for position, times in sorted(seconds.items())
    }


@dataclass(frozen=True)
class Supply:
    """One tag's items within one condition."""

    arm: Condition
    tag: str
    retired: int
    left: int


class _ListLength(Func):
    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length", **context)


def supplies(study: Study, arms: list[Condition]) -> list[Supply]:
    """Of every tag that has been shown."""
    tallies = Tally.objects.filter(condition__in=arms)
    shown = SeedTag.objects.filter(pk__in=tallies.values("seed_tag"))
    tags = {pk: (tag, n) for pk, tag, n in shown.values_list("pk", "tag", _ListLength("items"))}
    by_id, limit, found = {arm.pk: arm for arm in arms}, study.protocol.retire_above, []
    for arm, seed_tag, applied in tallies.filter(seed_tag__in=tags).values_list(
        "condition", "seed_tag", "applied"
    ):
        tag, offerable = tags[seed_tag]
        retired = sum(count > limit for count in applied.values())
        found.append(Supply(by_id[arm], tag, retired, offerable - retired))
    return found


def running_low(study: Study, supplies: list[Supply]) -> list[Supply]:
    """Tags that retirement has left with under two pages of items, the lowest first."""
    low = (s for s in supplies if s.retired and 0 < s.left < 2 * study.protocol.items_per_page)
    return sorted(low, key=lambda supply: (supply.left, supply.tag, supply.arm.pk))


def jobs_to_watch(study: Study) -> list[Job]:
    """The latest job of each kind about the study, if it is unfinished or has failed."""
    about = Q(subject=study.subject) | Q(subject__startswith=f"{study.subject}:")
    kinds = Job.objects.filter(about).order_by().values("function", "subject")
    latest = Job.objects.filter(pk__in=kinds.annotate(last=Max("pk")).values("last"))
    return list(latest.filter(state__in=[*Job.UNFINISHED, Job.State.FAILED]))
