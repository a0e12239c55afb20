"""Copying a study's rows to scratch files as they stood at one moment, while people answer on."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace

from analytics.export.tables import CODEBOOK, TABLES
from experiment.studies.models import Response, SeedSet, Study, Task
from experiment.studies.models.people import pseudonym
from seeding.progress import Progress
from seeding.strategies import PERSONALIZED

_ROWS_AT_ONCE = 2000
Copy = tuple[Sequence[str], Iterable[Sequence[Any]]]


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query inside sees the same state of the database, and no writer has to wait."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not `atomic`, which begins by taking the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def copy_rows(study: Study, scratch: Path, progress: Progress) -> dict[str, Sequence[str]]:
    """Writes NAME.csv for each source of the tables, and gives its column names."""
    copies = _copies(study)
    for done, (name, (_, rows)) in enumerate(copies.items()):
        with (scratch / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer, remaining, count = csv.writer(file), iter(rows), 0
            while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
                writer.writerows(chunk)
                count += len(chunk)
                progress(done / len(copies), f"Reading {name.replace('_', ' ')}: {count:,}")
    return {name: columns for name, (columns, _) in copies.items()}


def _copies(study: Study) -> dict[str, Copy]:
    person: dict[str, Any] = {
        "member": "participant__number",
        "condition": "participant__condition__strategy",
        "excluded": Q(participant__exclusion__gt=""),
    }
    reason: Any = F("exclusion")
    for field in ("name", "recruit_id"):
        reason = Replace(reason, F(field), Value("[removed]"), output_field=TextField())
    settings = asdict(study.protocol) | {
        "conditions": [arm.strategy for arm in study.conditions.all()],
        "seed": study.seed,
    }
    return {
        "pages": _copy(
            Task.objects.filter(participant__study=study).order_by(person["member"], "position"),
            "position tag replaces shown chosen unseen dealt_at answered_at",
            **person,
            finished=Q(participant__finished_at__isnull=False),
            personal=Q(
                participant__has_history=True, participant__condition__strategy=PERSONALIZED
            ),
        ),
        "participants": _copy(
            study.participants.filter(withdrawn_at=None).order_by("number"),
            "has_history consent_version known_tags checks_passed checks_failed median_seconds "
            "enrolled_at declined_at started_at finished_at surveyed_at",
            member="number",
            condition="condition__strategy",
            wave="wave__number",
            excluded=Q(exclusion__gt=""),
            reason=reason,
        ),
        "responses": _copy(
            Response.objects.filter(participant__study=study).order_by(
                person["member"], "question__position"
            ),
            "value",
            **person,
            question="question__position",
        ),
        "seed_sets": _copy(
            # Anyone with the data set could work out whose a personal ranking is.
            SeedSet.objects.filter(condition__study=study, participant=None).order_by("condition"),
            "picks",
            condition="condition__strategy",
        ),
        "questions": _copy(study.questions.all(), "position text"),
        "waves": _copy(
            study.waves.all(), "number source size seed population active_since enrolled_at"
        ),
        "consents": _copy(study.consents.all(), "version text researcher written_at"),
        "protocol": (
            ("setting", "value"),
            [(name, json.dumps(value, ensure_ascii=False)) for name, value in settings.items()]
            + [(name, getattr(study, name)) for name in ("title", "instructions", "thanks")],
        ),
        "codebook": (
            [column.name for column in CODEBOOK.columns],
            [(t.name, c.name, c.kind, c.meaning) for t in TABLES for c in t.columns],
        ),
    }


def _copy(rows: QuerySet[Any], fields: str, **named: Any) -> Copy:
    """If there is a `member`, it comes first, and is given as a participant's number."""
    for field in fields.split():
        kind = rows.model._meta.get_field(field).get_internal_type()
        # As text, since parsing these in Python would take most of an export's time.
        named[field] = Cast(field, TextField()) if kind in ("JSONField", "DateTimeField") else field
    values = rows.values_list(*named.values()).iterator(_ROWS_AT_ONCE)
    if "member" in named:
        values = ((row[0] and pseudonym(row[0]), *row[1:]) for row in values)
    return list(named), values
