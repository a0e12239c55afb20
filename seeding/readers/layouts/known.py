"""The layouts that can be read, and which of them a source has."""

from pkgutil import resolve_name

from seeding.errors import InputError
from seeding.readers.layouts.layout import Layout
from seeding.readers.source import Source
from seeding.readers.tables.intake import first_few

# The first that recognises a source reads it, so the most particular come first.
LAYOUTS: list[Layout] = [
    resolve_name(f"{__package__}.{name}")
    for name in (
        "hetrec:HETREC_MOVIELENS",
        "hetrec:HETREC_LASTFM",
        "citeulike:CITEULIKE_A",
        "stack_exchange:STACK_EXCHANGE",
        "tag_genome:TAG_GENOME",
        "movielens:MOVIELENS",
        "citeulike:WHO_POSTED_WHAT",
        "plain:PLAIN",
    )
]


def recognise(source: Source) -> Layout:
    for layout in LAYOUTS:
        if layout.recognises(source):
            return layout
    releases = ", ".join(layout.name for layout in LAYOUTS[:-1])
    raise InputError(
        f"{source.name} is not a known data set: it holds {first_few(source.files)}. Give the tag "
        f"log itself, a folder with applications.csv, or a release of one of these: {releases}."
    )
