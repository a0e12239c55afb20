"""Relevance scores: the Tag Genome in its three layouts, and the plain table."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from seeding.errors import InputError
from seeding.folksonomy import Folksonomy, positions, tag_key, tidy_tag
from seeding.genome import Genome
from seeding.phrases import counted
from seeding.readers.roles.tag_ids import read_tag_names
from seeding.readers.source import Source, beside, open_source, table_names
from seeding.readers.tables.bulk import large_table
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Header, Schema
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.table import Table, read_table

SCORES = Schema(("item", "tag|tag_id", "relevance"), order=("item", "tag_id", "relevance"))
# Of the 2021 release's two sets, glmer comes first: it is the method of the earlier genomes,
# on which the threshold for ideal items was set.
SCORE_FILES = (
    *table_names("relevance", "genome-scores", "genome_scores"),
    *("tag_relevance.dat", "glmer.csv", "tagdl.csv"),
)
TAG_FILES = (*table_names("genome-tags", "genome_tags"), "tags.dat", "tags.json")
# TagDL is a regression, and overshoots 0 and 1 by up to 0.13.
TAGDL_OVERSHOOT = 0.5


def read_relevance(path: Path, intake: Intake) -> Genome:
    with open_source(path, intake.progress) as source:
        scores = find_scores(source)
        return read_genome(scores, None if scores == path else source, intake)


def find_scores(source: Source) -> Path:
    scores = source.find(*SCORE_FILES) or source.only_file()
    if scores is None:
        raise InputError(
            f"{source.name} holds no relevance scores. Expected genome-scores.csv, "
            "tag_relevance.dat, scores/glmer.csv, scores/tagdl.csv or relevance.csv."
        )
    return scores


def read_genome(path: Path, source: Source | None, intake: Intake) -> Genome:
    """Tag ids are looked up in `source`, or without one in the files beside the scores."""
    table = _read_large(path, intake)
    if table is None or _out_of_range(table["relevance"], table.header).any():
        table = _read_checked(path, intake)
    if "tag_id" in table:
        names = read_tag_names((source or beside(path)).need(*TAG_FILES), intake.part(1, 1))
        ids = table["tag_id"].cat.categories
        if len(unknown := ids.difference(names.index)):
            raise InputError(
                f"{path.name} has tag ids that its list of tags lacks: {first_few(unknown)}. "
                "Take both files from the same release."
            )
        spellings, tag = names[ids].tolist(), table["tag_id"]
    else:
        spellings, tag = table["tag"].cat.categories.tolist(), table["tag"]
    intake.progress(1, f"Arranging the scores in {path.name}")
    return _arrange(table, spellings, tag.cat.codes.to_numpy())


def check_overlap(genome: Genome, folksonomy: Folksonomy, name: str, intake: Intake) -> None:
    shared_items = int((positions(genome.items, folksonomy.items) >= 0).sum())
    shared_tags = int((folksonomy.tag_positions(genome.tags) >= 0).sum())
    for kind, shared, theirs, ours in (
        ("item", shared_items, genome.items, folksonomy.items),
        ("tag", shared_tags, genome.tags, folksonomy.tags),
    ):
        if not shared:
            raise InputError(
                f"No {kind} in {name} is in the data set: it has {first_few(theirs)}, and the "
                f"data set has {first_few(ours)}. Give scores for this data set's {kind}s."
            )
    if (shared_items, shared_tags) != (len(genome.items), len(genome.tags)):
        intake.notes.append(
            f"{name} scores {counted(len(genome.items), 'item')} and "
            f"{counted(len(genome.tags), 'tag')}, of which the data set has "
            f"{shared_items:,} and {shared_tags:,}."
        )


def is_2021_layout(header: Header) -> bool:
    return [header.key(role) for role in ("tag", "item", "relevance")] == ["tag", "itemid", "score"]


def _out_of_range(scores: pd.Series, header: Header) -> pd.Series:
    slack = TAGDL_OVERSHOOT if is_2021_layout(header) else 0
    return (scores < -slack) | (scores > 1 + slack)


def _read_large(path: Path, intake: Intake) -> Table | None:
    """As `_read_checked`; None if the file is small, or has a row that needs a closer look."""
    with large_table(path, SCORES, intake) as large:
        if large is None:
            return None
        ids = [role for role in large.header.positions if role != "relevance"]
        # Of repeated scores the first counts.
        large.db.execute("SET preserve_insertion_order = true")
        # Enums come back as small codes instead of millions of strings.
        listed = ", ".join(
            f"list(DISTINCT {role}) FILTER ({role} NOTNULL) AS {role}" for role in ids
        )
        large.query(f"CREATE TABLE ids AS SELECT {listed} FROM ({large.rows})", intake.part(0, 0.4))
        for role in ids:
            large.db.execute(f"CREATE TYPE {role}s AS ENUM (SELECT unnest({role}) FROM ids)")
        coded = ", ".join(f"{role}::{role}s AS {role}" for role in ids)
        query = f"SELECT {coded}, relevance::FLOAT AS relevance FROM ({large.rows})"
        cells = large.query(query, intake.part(0.4, 1))
        if cells.empty or cells.isna().any(axis=None):
            return None
        for role in ids:
            names = large.tidied(cells[role].cat.categories, role)
            if "" in names or len(set(names)) < len(names):
                return None
            cells[role] = cells[role].cat.rename_categories(names.tolist())
        return Table(path.name, large.header, cells, intake)
    return None


def _read_checked(path: Path, intake: Intake) -> Table:
    table = read_table(path, SCORES, intake)
    scores = numbers(table, "relevance")
    if (wrong := _out_of_range(scores, table.header)).any():
        table.refuse("relevance", wrong, "is not between 0 and 1. Rescale the scores.")
    ids = table.cells.drop(columns="relevance")
    table = table.without(scores.isna() | (ids == "").any(axis=1), "incomplete relevance row")
    if table.cells.empty:
        raise InputError(f"{path.name} has no row with an item, a tag and a score. Fill them in.")
    cells = table.cells.drop(columns="relevance").astype("category")
    return replace(table, cells=cells.assign(relevance=scores.astype(np.float32)))


def _arrange(table: Table, spellings: list[str], spelling: np.ndarray) -> Genome:
    """Vocabularies are sorted, so that the order of the rows changes nothing."""
    shown = {tag_key(text): tidy_tag(text) for text in sorted(spellings, reverse=True)}
    keys = sorted(shown)
    ids = table["item"].cat.categories.tolist()
    items = sorted(ids, key=lambda text: (len(text), text))
    tag = positions(map(tag_key, spellings), keys).astype(np.int32)[spelling]
    item = positions(ids, items).astype(np.int32)[table["item"].cat.codes.to_numpy()]
    values = table["relevance"].to_numpy(np.float32).clip(0, 1)

    shape = (len(keys), len(items))
    scores = sparse.coo_array((values, (tag, item)), shape=shape).tocsr()
    if repeats := len(values) - scores.nnz:
        # The conversion summed them.
        _, first = np.unique(tag.astype(np.int64) * len(items) + item, return_index=True)
        scores = sparse.coo_array((values[first], (tag[first], item[first])), shape=shape).tocsr()
        table.intake.skipped["repeated relevance score"] += repeats
    if "tag_id" in table:
        _note_gaps(scores, items, table)
    scores.eliminate_zeros()
    return Genome(tags=[shown[key] for key in keys], items=items, scores=scores)


def _note_gaps(scores: sparse.csr_array, items: list[str], table: Table) -> None:
    """A released genome scores every pair, so a gap suggests a file that was cut off."""
    short = np.flatnonzero(np.bincount(scores.indices, minlength=len(items)) < scores.shape[0])
    if len(short):
        table.intake.notes.append(
            f"{table.name} scores {counted(len(short), 'item')} for only some of its tags "
            f"(id {first_few([items[place] for place in short])}); it may have been cut off."
        )
