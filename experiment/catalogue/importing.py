"""From files to a data set: its snapshots, and a row for each item that a tile can show."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import IntegrityError, transaction

from experiment.catalogue import judged, logs, store, tiles
from experiment.catalogue.models import Dataset, Snapshot
from seeding import snapshot
from seeding.corpus import Corpus
from seeding.errors import InputError
from seeding.information import entropies
from seeding.progress import Progress, part_of, silent
from seeding.provenance import Provenance, caveats
from seeding.readers import releases
from seeding.readers.dataset import Reading, read_dataset
from seeding.shortfalls import untitled
from seeding.usage import ESTIMATED_USAGE

_NO_GENOME = Provenance(
    "estimated", "With no Tag Genome, relevance is estimated when first needed."
)


def import_dataset(
    source: str | Path,
    name: str,
    *,
    relevance: str | Path | None = None,
    noun: str | None = None,
    researchers: Iterable[Any] = (),
    progress: Progress = silent,
    along_with: Callable[[Dataset], object] | None = None,
    **options: Any,
) -> Dataset:
    """All or nothing. `source` and `relevance` are each a path or the name of a release.

    `along_with` is called in the transaction that stores the data set. The `options` are
    `read_dataset`'s.
    """
    Dataset.check_name(name)
    if noun is not None and not 0 < len(noun := noun.strip()) <= Dataset.NOUN_LENGTH:
        raise InputError(f"Give a noun of 1 to {Dataset.NOUN_LENGTH} characters, such as book.")
    reading = read_dataset(
        _locate(source, part_of(progress, 0, 0.2)),
        relevance=_locate(relevance, part_of(progress, 0.2, 0.3)) if relevance else None,
        noun=noun,
        progress=part_of(progress, 0.3, 0.8),
        **options,
    )
    return store_reading(reading, name, part_of(progress, 0.8, 1), researchers, along_with)


def store_reading(
    reading: Reading,
    name: str,
    progress: Progress = silent,
    researchers: Iterable[Any] = (),
    along_with: Callable[[Dataset], object] | None = None,
) -> Dataset:
    corpus = reading.corpus
    dataset = Dataset(
        name=name,
        layout=reading.layout,
        terms=reading.terms,
        credit=reading.credit,
        noun=corpus.noun,
        summary=_summarise(reading),
    )
    progress(0, "Writing the snapshot")
    with _stored_snapshots(reading) as snapshots:
        progress(0.5, f"Storing {corpus.items['showable'].sum():,} {corpus.noun}s")
        try:
            with tiles.ready_to_store(tiles.tile_rows(corpus)) as store_tiles, transaction.atomic():
                dataset.save()
                dataset.researchers.set(researchers)
                for fields in snapshots:
                    dataset.snapshots.create(**fields)
                store_tiles(dataset)
                if along_with:
                    along_with(dataset)
        except IntegrityError:
            Dataset.check_name(name)  # taken while this import ran
            raise
    return dataset


@contextmanager
def _stored_snapshots(reading: Reading) -> Iterator[list[dict[str, Any]]]:
    """As `store.stored`, giving the fields of each one's row."""
    corpus, kinds = reading.corpus, Snapshot.Kind
    with ExitStack() as held:

        def row(kind: str, write: Callable[..., str], content: Any) -> dict[str, Any]:
            return {"kind": kind, "digest": held.enter_context(store.stored(write, content))}

        rows = [row(kinds.CORPUS, snapshot.write_corpus, corpus)]
        if corpus.genome:
            rows.append(row(kinds.GENOME, snapshot.write_genome, corpus.genome))
        if reading.events:
            rows.append(held.enter_context(logs.stored_log(reading.events, imported=True)))
        if (table := corpus.judgements) is not None:
            rows.append(row(kinds.JUDGEMENTS, snapshot.write_judgements, table))
            rows[-1]["summary"] = judged.judgements_summary(table, "Imported with the data set")
        yield rows


def _locate(source: str | Path, progress: Progress) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if source not in releases.RELEASES:
        raise InputError(
            f"{source} is neither a file, a folder nor a release. "
            f"The releases are {', '.join(releases.RELEASES)}."
        )
    server = settings.TAGSEED_DOWNLOAD_URL or releases.GROUPLENS
    return releases.download_release(
        str(source), settings.TAGSEED_HOME / "downloads", server, progress
    )


def measure(corpus: Corpus) -> dict[str, Any]:
    folksonomy = corpus.folksonomy
    times = folksonomy.time[~np.isnat(folksonomy.time)]
    measured = entropies(folksonomy)
    tagged = folksonomy.item_applications[folksonomy.item_applications > 0]
    return {
        "applications": len(folksonomy),
        "members": len(folksonomy.members),
        "items": len(folksonomy.items),
        "tagged_items": len(tagged),
        "posts": int(folksonomy.item_posts.sum()),
        "showable_items": int(corpus.items["showable"].sum()),
        "tags": len(folksonomy.tags),
        "median_applications": float(np.median(tagged)) if len(tagged) else None,
        "first_time": f"{times.min()}+00:00" if len(times) else None,
        "last_time": f"{times.max()}+00:00" if len(times) else None,
        "tag_entropy": measured.tag if len(tagged) else None,
        "item_entropy": measured.item if len(tagged) else None,
        "efficiency": measured.efficiency if len(tagged) else None,
    }


def _summarise(reading: Reading) -> dict[str, Any]:
    corpus = reading.corpus
    return measure(corpus) | {
        "genome_tags": len(corpus.genome.tags) if corpus.genome else 0,
        "genome_items": len(corpus.genome.items) if corpus.genome else 0,
        "judgements": 0 if corpus.judgements is None else len(corpus.judgements),
        "follows": 0 if corpus.follows is None else len(corpus.follows),
        "skipped": sum(reading.skipped.values()),
        "skipped_by_reason": dict(reading.skipped),
        "notes": [*reading.notes, *untitled(corpus)],
        "provenance": caveats(
            applications=corpus.provenance,
            relevance=corpus.genome.provenance if corpus.genome else _NO_GENOME,
            usage=corpus.usage.provenance if corpus.usage else ESTIMATED_USAGE,
        ),
    }
