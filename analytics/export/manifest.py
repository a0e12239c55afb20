"""What an export says about itself, for programs and for people."""

import hashlib
import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from analytics.export.tables import TABLES
from analytics.reporting.keeping import VERSION
from experiment.studies.models import Study
from seeding.strategies import PERSONALIZED

MANIFEST, README = "manifest.json", "README.txt"
SOFTWARE = "tagseed"


def facts_of(study: Study, identifying: bool) -> dict[str, Any]:
    now = timezone.now()
    arms = study.conditions.order_by("pk").annotate(
        enrolled=Count("participants"),
        excluded=Count("participants", filter=~Q(participants__exclusion="")),
        withdrawn=Count("participants__withdrawn_at"),
    )
    told = ("enrolled", "excluded", "withdrawn", "left_out")
    conditions = {arm.strategy: {name: getattr(arm, name) for name in told} for arm in arms}
    samples = dict(
        study.waves.exclude(seed=None).values_list("number", "seed") if identifying else ()
    )
    personal = study.participants.filter(condition__strategy=PERSONALIZED, has_history=True)
    cautions = {
        "The participants are simulated, and so are their answers.": study.simulated,
        "The study was open, so later answers are not here.": study.is_open,
        "Do not publish this export: with the data set, it can show who took part.": identifying,
        "Personalized members are pooled: their ticks are in applications under no pseudonym, and "
        "their tiles name no tag or item, as those could show who they are.": (
            not identifying and personal.exists()
        ),
    }
    return {
        "software": SOFTWARE,
        "version": VERSION,
        "study": study.name,
        "state": study.state,
        "revision": study.revision,
        "exported_at": _time(now),
        "opened_at": _time(study.opened_at),
        "closed_at": _time(study.closed_at),
        "citation": _citation(study, now),
        "simulated": study.simulated,
        "identifying": identifying,
        "provenance": study.provenance,
        "dataset": study.dataset.name,
        "snapshots": {
            "corpus": study.corpus.digest,
            "genome": study.genome and study.genome.digest,
        },
        "seeds": {"study": study.seed, "waves": {str(n): seed for n, seed in samples.items()}},
        "protocol": asdict(study.protocol),
        "conditions": conditions,
        "withdrawn": sum(arm["withdrawn"] for arm in conditions.values()),
        "notes": [
            *(note for note, applies in cautions.items() if applies),
            *(caveat["note"] for caveat in study.provenance),
            *study.shortfalls,
            *filter(None, [study.dataset.terms]),
        ],
    }


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _citation(study: Study, now: datetime) -> str:
    named = study.researcher and "@" not in study.researcher
    kind = "Simulated data set" if study.simulated else "Data set"
    return (
        f"{study.researcher if named else '[Authors]'} ({now:%Y}). {study.name}: a tag seeding "
        f"study on {study.dataset} [{kind}]. Exported {now.day} {now:%B %Y} with tagseed {VERSION}."
    )


def description(facts: dict[str, Any]) -> list[str]:
    """Lines of plain text."""
    return [
        facts["citation"],
        *facts["notes"],
        "",
        *(f"{one.name} ({facts['rows'][one.name]:,}): {one.meaning}" for one in TABLES),
        "",
        f"People who withdrew, and are in no table: {facts['withdrawn']:,}.",
        "Times are in UTC, with their offset. A blank is a missing value; NA and null are text.",
        "CSV files are UTF-8. In them alone, text that a spreadsheet would run as a formula",
        "(beginning with =, +, - or @) has an apostrophe added in front.",
        f"{MANIFEST} has the seeds, the snapshots' digests and each file's SHA-256 hash.",
    ]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(folder: Path, facts: dict[str, Any]) -> dict[str, Any]:
    """Add the README, then the manifest of every file in the folder."""
    (folder / README).write_text("\n".join(description(facts)) + "\n", "utf-8")
    files = {
        path.name: {"bytes": path.stat().st_size, "sha256": sha256_of(path)}
        | ({"rows": facts["rows"][path.stem]} if path.stem in facts["rows"] else {})
        for path in sorted(folder.iterdir())
    }
    manifest = facts | {"files": files}
    text = json.dumps(manifest, indent=2, ensure_ascii=False)
    (folder / MANIFEST).write_text(text + "\n", "utf-8")
    return manifest
