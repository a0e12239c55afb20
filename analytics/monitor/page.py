"""What the monitor's panels show."""

from collections import Counter
from typing import Any

from analytics.monitor import figures as charts
from analytics.monitor import measuring
from analytics.reporting.tables import Table, number
from experiment.campaigns.status import mail_health
from experiment.studies.models import Condition, Study

LOW_TAGS_SHOWN = 10


def panels(study: Study) -> dict[str, Any]:
    arms = list(study.conditions.all())
    funnel = measuring.funnel(study, arms)
    total: Counter[str] = Counter()
    for counts in funnel.values():
        total.update(counts)
    arms = [arm for arm in arms if funnel[arm]["enrolled"] or not arm.left_out]
    stopped, answering = measuring.open_pages(arms)
    supplies = measuring.supplies(study, arms)
    low = measuring.running_low(study, supplies)

    note = "Simulated participants" * study.simulated
    pages, figures = study.protocol.tags_per_participant, {}
    times, totals = measuring.responses(study)
    if times:
        figures["responses"] = charts.responses(times, totals, note)
    if any(stopped.values()):
        figures["dropout"] = charts.dropout(
            {a.strategy: n for a, n in stopped.items()}, pages, note
        )
    if quartiles := measuring.page_times(study):
        figures["times"] = charts.page_times(quartiles, pages, note)
    return {
        "total": total,
        "answering": answering,
        "funnel": _funnel_table({str(arm): funnel[arm] for arm in arms} | {"All": total}),
        "figures": figures,
        "retired": _retired_table(study, arms, supplies),
        "low": low[:LOW_TAGS_SHOWN],
        "more_low": len(low[LOW_TAGS_SHOWN:]),
        "campaigns": list(mail_health(study).values()),
        "jobs": measuring.jobs_to_watch(study),
        "idle_minutes": measuring.IDLE_MINUTES,
        "recent_people": measuring.RECENT_PEOPLE,
    }


def _funnel_table(rows: dict[str, dict[str, int]]) -> Table:
    stages = (*measuring.STAGES, *measuring.LEAVERS)
    return Table(
        "Funnel",
        ["Condition", *(stage.capitalize() for stage in stages)],
        [[label, *(number(counts[stage]) for stage in stages)] for label, counts in rows.items()],
        "Delivered means that the mail server accepted the invitation and it has not bounced. "
        "Excluded people are counted here, though not in the results.",
    )


def _retired_table(study: Study, arms: list[Condition], supplies: list[measuring.Supply]) -> Table:
    def row(arm: Condition) -> list[str]:
        own = [supply for supply in supplies if supply.arm is arm]
        counts = sum(s.retired for s in own), len(own), sum(not s.left for s in own)
        return [str(arm), *map(number, counts)]

    return Table(
        "Retired pairs",
        ["Condition", "Pairs retired", "Tags shown", "Tags run out"],
        [row(arm) for arm in arms],
        f"Within a condition, each {study.noun} retires from a tag once more than "
        f"{study.protocol.retire_above} people have applied it.",
    )
