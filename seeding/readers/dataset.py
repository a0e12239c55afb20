"""Read a data set in any known layout, with its relevance, usage and metadata."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from seeding.corpus import Corpus, describe_items
from seeding.errors import InputError
from seeding.event_log import EventLog
from seeding.folksonomy import EARLIEST_TIME, Folksonomy, build_folksonomy
from seeding.genome import Genome
from seeding.phrases import counted, storable
from seeding.progress import Progress, silent
from seeding.readers.files import readable
from seeding.readers.layouts.known import recognise
from seeding.readers.layouts.layout import Contents
from seeding.readers.layouts.plain import NOUNS
from seeding.readers.roles.applications import APPLICATIONS
from seeding.readers.roles.details import DETAILS
from seeding.readers.roles.follows import FOLLOW_FILES, read_follows
from seeding.readers.roles.judgements import JUDGEMENT_FILES, read_answers, read_judgements
from seeding.readers.roles.metadata import apply_metadata, doubt_shared_ids, read_metadata
from seeding.readers.roles.ratings import count_rows_by_item
from seeding.readers.roles.relevance import SCORE_FILES, check_overlap, read_genome, read_relevance
from seeding.readers.roles.usage import EITHER, USAGE_FILES, read_usage
from seeding.readers.source import Source, open_source
from seeding.readers.tables.headers import Header
from seeding.readers.tables.intake import Intake, first_few

ROLES = tuple(
    dict.fromkeys(
        [*APPLICATIONS.roles, *DETAILS.roles, "relevance", "score", "follows", *EITHER.roles]
    )
)
FILM_DETAILS = {"directors", "actors", "imdb", "tmdb"}


@dataclass(frozen=True, eq=False)
class Reading:
    corpus: Corpus
    layout: str
    skipped: Counter[str]  # rows left out of any file, by reason
    notes: list[str]  # sentences for the researcher
    events: EventLog | None = None  # what `corpus.usage` totals, if that came as events
    terms: str = ""  # as in `Layout`
    credit: str = ""


def read_dataset(
    source: Path,
    *,
    relevance: Path | None = None,
    usage: Path | None = None,
    metadata: Path | None = None,
    judgements: Path | None = None,
    follows: Path | None = None,
    columns: Mapping[str, str] | None = None,
    headers: Mapping[str, Mapping[str, Header]] | None = None,
    noun: str | None = None,
    dates: str = "",
    progress: Progress = silent,
) -> Reading:
    """Read a folder, archive or file. Further files replace the source's own.

    `headers` are those chosen in a preview, by part (such as "usage") and then by file name.
    """

    def step(part: str, start: float, end: float) -> Intake:
        return replace(intake.part(start, end), headers=(headers or {}).get(part, {}))

    intake = Intake(columns or {}, _never_back(progress), dates=dates)
    intake.check_roles(ROLES)
    for path in (source, relevance, usage, metadata, judgements, follows):
        if path:
            with readable(path):
                path.stat()

    with open_source(source, intake.progress) as files:
        layout = recognise(files)
        contents = layout.read(files, step("source", 0, 0.3))
        noun = noun or layout.noun or contents.noun
        folksonomy = _build(contents, files.name, intake.part(0.3, 0.35))
        details = doubt_shared_ids(pd.DataFrame() if contents.details is None else contents.details)
        if metadata:
            given = read_metadata(
                metadata, step("metadata", 0.35, 0.4), films=noun not in NOUNS.values()
            )
            details = apply_metadata(details, given, folksonomy.items, metadata.name, intake)
        usage = usage or files.find(*USAGE_FILES)
        totals, events = (
            read_usage(usage, folksonomy, step("usage", 0.4, 0.42)) if usage else (None, None)
        )
        if ratings := files.find(*layout.ratings):
            counts = count_rows_by_item(ratings, intake.part(0.42, 0.6))
            if counts.index.isin(folksonomy.items).any():
                details = details.reindex(folksonomy.items).assign(popularity=counts)
        genome = _find_genome(files, relevance, folksonomy, step("relevance", 0.6, 0.9))
        judged = _find_judgements(files, judgements, folksonomy, step("judgements", 0.9, 0.95))
        follows = follows or files.find(*FOLLOW_FILES)
        graph = read_follows(follows, folksonomy, step("follows", 0.95, 1)) if follows else None
    intake.check_columns_found(files.name)

    if genome and judged is not None:
        intake.notes.append("Relevance is imported, so the judgements serve only to check it.")
    items = describe_items(folksonomy, details)
    noun = noun or noun_of_details(details.columns[details.notna().any()].tolist())
    _note_hidden(items, noun, intake)
    intake.progress(1, f"Read {files.name}")
    corpus = Corpus(folksonomy, items, noun, genome, totals, judgements=judged, follows=graph)
    # Notes name files, and a file's name need not be UTF-8.
    notes = list(dict.fromkeys(map(storable, intake.notes)))
    layout = contents.layout or layout
    return Reading(corpus, layout.name, +intake.skipped, notes, events, layout.terms, layout.credit)


def _never_back(progress: Progress) -> Progress:
    """Unpacking, and reading a file a second time, would otherwise move the bar backwards."""
    furthest = 0.0

    def report(share: float, step: str) -> None:
        nonlocal furthest
        furthest = max(furthest, min(share, 1))
        progress(furthest, step)

    return report


def _build(contents: Contents, name: str, intake: Intake) -> Folksonomy:
    intake.progress(0, "Counting applications")
    catalogue = () if contents.details is None else contents.details.index
    folksonomy, left_out = build_folksonomy(contents.log, catalogue)
    if not len(folksonomy):
        raise InputError(f"{name} has no row with both an item and a tag. Check those columns.")
    intake.skipped.update(left_out)
    if "time" in contents.log and (early := int((contents.log["time"] < EARLIEST_TIME).sum())):
        intake.notes.append(f"{counted(early, 'time')} before 1990 counted as unknown.")
    return folksonomy


def _find_genome(
    source: Source, relevance: Path | None, folksonomy: Folksonomy, intake: Intake
) -> Genome | None:
    if relevance:
        genome, name = read_relevance(relevance, intake), relevance.name
    elif scores := source.find(*SCORE_FILES):
        genome, name = read_genome(scores, source, intake), scores.name
    else:
        return None
    check_overlap(genome, folksonomy, name, intake)
    return genome


def _find_judgements(
    source: Source, judgements: Path | None, folksonomy: Folksonomy, intake: Intake
) -> pd.DataFrame | None:
    if judgements:
        return read_judgements(judgements, folksonomy, intake)
    file = None if source.only_file() else source.find(*JUDGEMENT_FILES)
    return read_answers(file, source, folksonomy, intake) if file else None


def noun_of_details(roles: Iterable[str]) -> str:
    known = set(roles)
    return "movie" if known & FILM_DETAILS or known >= {"year", "genres"} else "item"


def _note_hidden(items: pd.DataFrame, noun: str, intake: Intake) -> None:
    untitled = items["title"] == ""
    for hidden, cause in (
        (untitled, "there is no title"),
        (
            ~items["showable"] & ~untitled,
            "a shared or contradicted IMDb match puts the title in doubt",
        ),
    ):
        if hidden.any():
            intake.notes.append(
                f"{counted(int(hidden.sum()), noun)} will stay off tiles because {cause} "
                f"(id {first_few(items.index[hidden])}). To show them, import again with "
                "a metadata table that gives their titles by id."
            )
