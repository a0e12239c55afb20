"""The state of a live adaptive arm. Callers hold the arm's lock."""

from collections import Counter
from collections.abc import Mapping

from experiment.studies.models import Condition, Lead, Participant
from seeding import adaptive
from seeding.adaptive import Prospect
from seeding.protocol import Protocol


def new_lead(condition: Condition, tag: str, prospect: Prospect, protocol: Protocol) -> Lead:
    promise = adaptive.outlook(prospect, {}, {}, protocol).promise
    return Lead(condition=condition, tag=tag, prospect=vars(prospect), promise=promise)


def next_tag(participant: Participant, position: int) -> str:
    """Blank if no tag is left for this person."""
    pages_left = len(participant.plan) - position + 1
    leads = Lead.objects.filter(condition=participant.condition_id, promise__isnull=False)
    unseen = leads.exclude(tag__in=participant.tasks.values("tag")).order_by("-promise", "id")
    best = list(unseen.values_list("tag", flat=True)[:pages_left])
    rng = participant.study.rng("adaptive", participant.number, position)
    return adaptive.pick(best, pages_left, rng) if best else ""


def prospect_of(condition: int, tag: str) -> Prospect:
    return _state(condition, tag)[0]


def best_items(
    condition: int, tag: str, applied: Mapping[str, int], protocol: Protocol
) -> list[str]:
    prospect, added = _state(condition, tag)
    return adaptive.outlook(prospect, applied, added, protocol).items


def learn(
    participant: Participant, tag: str, applied: Mapping[str, int], change: Counter[str]
) -> None:
    """Take in a change to the tag's applications, which now stand at `applied`."""
    condition = participant.condition_id
    prospect, added = _state(condition, tag)
    added += change
    now = adaptive.outlook(prospect, applied, added, participant.study.protocol)
    Condition.objects.filter(pk=condition).update(added=added)
    lead = Lead.objects.filter(condition=condition, tag=tag)
    lead.update(promise=now.promise if now.items else None)


def _state(condition: int, tag: str) -> tuple[Prospect, Counter[str]]:
    lead = Lead.objects.filter(condition=condition, tag=tag)
    prospect, added = lead.values_list("prospect", "condition__added")[0]
    return Prospect(**prospect), Counter(added)
