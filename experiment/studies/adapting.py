"""The state of a live adaptive arm. Callers hold the arm's lock."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from experiment.statements import fetch, update
from experiment.studies.models import Condition, Lead, Participant
from seeding.dealing import adaptive
from seeding.dealing.adaptive import Prospect
from seeding.protocol import Protocol

_BEST_UNSEEN = """
    SELECT tag FROM studies_lead
    WHERE condition_id = %s AND promise IS NOT NULL
        AND tag NOT IN (SELECT tag FROM studies_task WHERE participant_id = %s)
    ORDER BY promise DESC, id LIMIT %s
"""
_STATE = """
    SELECT lead.prospect, arm.added
    FROM studies_lead lead JOIN studies_condition arm ON arm.id = lead.condition_id
    WHERE arm.id = %s AND lead.tag = %s
"""


def new_lead(condition: Condition, tag: str, prospect: Prospect, protocol: Protocol) -> Lead:
    promise = adaptive.outlook(prospect, {}, {}, protocol).promise
    return Lead(condition=condition, tag=tag, prospect=vars(prospect), promise=promise)


def next_tag(participant: Participant, position: int) -> str:
    """Blank if no tag is left for this person."""
    pages_left = len(participant.plan) - position + 1
    best = fetch(_BEST_UNSEEN, participant.condition_id, participant.pk, pages_left)
    rng = participant.study.rng("adaptive", participant.number, position)
    return adaptive.pick(best, pages_left, rng)[0] if best else ""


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
    update(Condition, "id = %s", condition, added=added)
    promise = now.promise if now.items else None
    update(Lead, "condition_id = %s AND tag = %s", condition, tag, promise=promise)


def _state(condition: int, tag: str) -> tuple[Prospect, Counter[str]]:
    [(prospect, added)] = fetch(_STATE, condition, tag)
    return _parsed(prospect), Counter(json.loads(added))


@lru_cache(maxsize=256)
def _parsed(prospect: str) -> Prospect:
    return Prospect(**json.loads(prospect))
