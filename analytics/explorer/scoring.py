"""Keeping a data set's table of tags up to date with its relevance and a protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.db.models import Max

from analytics.models import TagItems, TagScore, TagTable
from analytics.reporting.keeping import VERSION
from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset, Snapshot
from experiment.catalogue.relevance_inputs import relevance_inputs
from experiment.catalogue.values import values_of
from experiment.statements import marks
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.progress import Progress, part_of, silent
from seeding.protocol import Protocol

# Each batch is a transaction of its own, so that participants' answers do not wait on SQLite.
_BATCH = 2000


def protocol_of(study: Study | None) -> Protocol:
    return study.protocol if study else Protocol()


def stored_table(dataset: Dataset, study: Study | None) -> TagTable | None:
    inputs = _inputs(dataset, study)
    tables = TagTable.objects.filter(dataset=dataset, study=study)
    return next((table for table in tables if table.inputs == inputs), None)


def table_of(dataset: Dataset, study: Study | None = None, progress: Progress = silent) -> TagTable:
    if stored := stored_table(dataset, study):
        return stored
    from analytics.explorer import rows
    from experiment.catalogue import genomes

    corpus, protocol = study.corpus if study else dataset.latest_corpus(), protocol_of(study)
    progress(0, "Looking for relevance scores")
    genome = (study and study.genome) or genomes.relevance_for(
        corpus, protocol, part_of(progress, 0, 0.5)
    )
    values = values_of(corpus, part_of(progress, 0.5, 0.6))
    inputs = _inputs(dataset, study)  # only now, as an estimate is a new snapshot
    progress(0.6, "Scoring tags")
    candidates = genomes.open_candidates(corpus, genome, protocol)
    table = TagTable.objects.create(
        dataset=dataset, study=study, summary=rows.summary_of(candidates)
    )
    scores = rows.scores_of(candidates, values, wordnet.lexicon())
    records = scores.itertuples(index=False, name=None)
    _write(table, TagScore, list(scores.columns), records, part_of(progress, 0.65, 0.8))
    _write(table, TagItems, rows.ITEM_FIELDS, rows.items_of(candidates), part_of(progress, 0.8, 1))
    table.inputs = inputs
    table.save(update_fields=["inputs"])
    TagTable.objects.filter(dataset=dataset, study=study, pk__lt=table.pk).delete()
    return table


def score_tags(*, dataset: int, study: int | None, progress: Progress) -> str:
    found = Dataset.of_job(dataset)
    table_of(found, Study.of_job(study) if study else None, progress)
    return page_url(found, "tags") + f"?study={study}" * bool(study)


def _inputs(dataset: Dataset, study: Study | None) -> dict[str, Any]:
    """A study keeps its snapshots. Until it has them, a new corpus or estimate changes scores."""
    scored = dataset.snapshots.filter(kind__in=[Snapshot.Kind.CORPUS, Snapshot.Kind.GENOME])
    fixed = study and study.genome_id and [study.corpus_id, study.genome_id]
    return {
        "version": VERSION,
        "wordnet": wordnet.installed(),
        "protocol": asdict(protocol_of(study)),
        "sources": fixed
        or [relevance_inputs(dataset.latest_corpus()), scored.aggregate(Max("id"))],
    }


def _write(
    table: TagTable,
    model: type[TagScore] | type[TagItems],
    columns: Sequence[str],
    records: Iterator[tuple[Any, ...]],
    progress: Progress,
) -> None:
    """In plain SQL, as building a model for each tag would take most of the job's time."""
    names = ", ".join(f'"{name}"' for name in ("table_id", *columns))
    insert = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({marks(1 + len(columns))})"
    for done in range(0, table.summary["tags"], _BATCH):
        progress(done / table.summary["tags"], "Storing the scores")
        batch = [(table.pk, *record) for record in islice(records, _BATCH)]
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(insert, batch)
