"""What `read_dataset` would make of some files, judged from their first lines alone."""

from dataclasses import dataclass, field
from pathlib import Path

from seeding.progress import silent
from seeding.readers.dataset import noun_of_details
from seeding.readers.layouts.known import recognise
from seeding.readers.layouts.plain import noun_of_log
from seeding.readers.roles.applications import APPLICATIONS
from seeding.readers.roles.details import DETAIL_FILES, DETAILS
from seeding.readers.roles.follows import FOLLOW_FILES, FOLLOWS, find_follows
from seeding.readers.roles.judgements import JUDGEMENT_FILES, JUDGEMENTS, find_judgements
from seeding.readers.roles.metadata import metadata_file
from seeding.readers.roles.relevance import SCORE_FILES, SCORES, find_scores
from seeding.readers.roles.usage import USAGE_FILES, usage_schema, usage_table
from seeding.readers.source import Source, open_source
from seeding.readers.tables.glimpse import Glimpse, glimpse
from seeding.readers.tables.headers import Schema


@dataclass
class Preview:
    layout: str = ""
    files: list[str] = field(default_factory=list)
    noun: str | None = None
    # By kind: log, details, metadata, relevance, usage, judgements or follows.
    tables: dict[str, Glimpse] = field(default_factory=dict)

    def add(self, kind: str, path: Path | None, schema: Schema) -> None:
        if path:
            self.tables[kind] = glimpse(path, schema)

    def add_usage(self, path: Path | None) -> None:
        if path:
            with usage_table(path, head=True) as head:
                self.add("usage", head, usage_schema(head, {}))


def part_of_table(kind: str) -> str:
    """Under which part `read_dataset` looks for the header chosen for this kind of table."""
    return "source" if kind in ("log", "details") else kind


def preview_dataset(
    source: Path | None,
    *,
    relevance: Path | None = None,
    usage: Path | None = None,
    metadata: Path | None = None,
    judgements: Path | None = None,
    follows: Path | None = None,
) -> Preview:
    """`source` is None for a release that is yet to be downloaded."""
    preview = Preview()
    if source:
        with open_source(source, silent, heads=True) as files:
            _add_source(preview, files)
            if not relevance:
                preview.add("relevance", files.find(*SCORE_FILES), SCORES)
            if not usage:
                preview.add_usage(files.find(*USAGE_FILES))
            if not judgements and not files.only_file():
                preview.add("judgements", files.find(*JUDGEMENT_FILES), JUDGEMENTS)
            if not follows:
                preview.add("follows", files.find(*FOLLOW_FILES), FOLLOWS)
    if follows:
        with open_source(follows, silent, heads=True) as files:
            preview.add("follows", find_follows(files), FOLLOWS)
    if judgements:
        with open_source(judgements, silent, heads=True) as files:
            preview.add("judgements", find_judgements(files), JUDGEMENTS)
    if metadata:
        with open_source(metadata, silent, heads=True) as files:
            preview.add("metadata", metadata_file(files) or files.find(*DETAIL_FILES), DETAILS)
    if relevance:
        with open_source(relevance, silent, heads=True) as files:
            preview.add("relevance", find_scores(files), SCORES)
    preview.add_usage(usage)
    if source and not preview.noun:
        described = (table for table in preview.tables.values() if table.schema is DETAILS)
        preview.noun = noun_of_details(role for one in described for role in one.header.positions)
    return preview


def _add_source(preview: Preview, files: Source) -> None:
    layout = recognise(files)
    preview.layout, preview.files, preview.noun = layout.name, sorted(files.files), layout.noun
    if layout.plain_log:
        preview.add("log", layout.plain_log(files), APPLICATIONS)
        preview.noun = layout.noun or noun_of_log(preview.tables["log"].header)
        if not files.only_file():
            preview.add("details", files.find(*DETAIL_FILES), DETAILS)
