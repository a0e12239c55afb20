"""From the arrays that strategies see to one record for each tag."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.candidates import Candidates
from seeding.folksonomy import positions, tag_key
from seeding.strategies import rank_for_all
from seeding.structured.criteria import CRITERIA
from seeding.structured.lexicon import Lexicon
from seeding.structured.value import TagValues
from seeding.usage import COUNTS

ITEM_FIELDS = ("place", "ideal", "current")


def summary_of(candidates: Candidates) -> dict[str, Any]:
    protocol, genome = candidates.protocol, candidates.genome
    estimated, named = genome.provenance.kind == "estimated", bool(candidates.folksonomy.members)
    return {
        "tags": len(candidates.folksonomy.tags),
        "candidates": len(candidates.tags),
        "members_needed": protocol.members_needed(estimated) if named else 0,
        "estimated": estimated,
        "usage_estimated": candidates.usage.provenance.kind == "estimated",
        "floor": genome.floor,
        "provenance": candidates.caveats,
    }


def scores_of(candidates: Candidates, values: TagValues, lexicon: Lexicon | None) -> pd.DataFrame:
    """A row for each TagScore, of plain Python values."""
    folksonomy, requirements = candidates.folksonomy, candidates.requirements
    table = pd.DataFrame(
        {
            "place": range(len(folksonomy.tags)),
            "tag": folksonomy.tags,
            "key": folksonomy.keys,
            "unmet": [
                " ".join(name for name, passed in zip(requirements, met, strict=True) if not passed)
                for met in zip(*requirements.values(), strict=True)
            ],
            "applications": folksonomy.tag_applications,
            "members": folksonomy.tag_members if folksonomy.members else None,
            **{name: getattr(candidates.usage, name) for name in COUNTS},
            "current": np.diff(candidates.current.indptr),
            "ideal": np.diff(candidates.ideal.indptr),
            "ideal_current": candidates.ideal_current,
            "offerable": np.diff(candidates.offerable.indptr),
            "category": [(lexicon and lexicon.category(key)) or "" for key in folksonomy.keys],
            "value": values.overall,
            **{name: values[name] for name in CRITERIA},
        }
    )
    for name in ("ideal", "ideal_current", "offerable"):
        table[name] = table[name].astype("Int64").where(candidates.scored_tags)
    for name in ("opportunity_gap", "potential", "hybrid"):
        ranking = [pick.tag for pick in rank_for_all(candidates, name.replace("_", "-"), 0)]
        table[name] = getattr(candidates, name)
        table[f"{name}_rank"] = pd.Series(range(1, len(ranking) + 1), ranking, dtype="Int64")
    return table.astype(object).where(table.notna(), None)


def items_of(candidates: Candidates) -> Iterator[tuple[int, str, str]]:
    """The ITEM_FIELDS of each TagItems: the most relevant items first, and the most applied."""
    folksonomy, genome = candidates.folksonomy, candidates.genome
    # The candidates' columns: the data set's items, then those that only the genome has.
    ids = list(dict.fromkeys([*folksonomy.items, *genome.items]))
    rows = positions(folksonomy.keys, [tag_key(tag) for tag in genome.tags])
    columns = positions(genome.items, ids)
    for place, row in enumerate(rows.tolist()):
        applied = dict(
            zip(*(part.tolist() for part in _row(folksonomy.pair_counts, place)), strict=True)
        )
        ideal = _row(candidates.ideal, place)[0].tolist()
        relevance = {}
        if row >= 0:
            scored, scores = _row(genome.scores, row)
            wanted = np.isin(columns[scored], [*applied, *ideal])
            kept = scores[wanted].astype(float).round(4)
            relevance = dict(zip(columns[scored[wanted]].tolist(), kept.tolist(), strict=True))
        by_relevance, by_use = (
            json.dumps([(ids[item], relevance.get(item), applied.get(item, 0)) for item in order])
            for order in (
                sorted(ideal, key=relevance.__getitem__, reverse=True),
                sorted(applied, key=applied.__getitem__, reverse=True),
            )
        )
        yield place, by_relevance, by_use


def _row(matrix: sparse.csr_array, row: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """A row's columns and values; slicing the matrix itself is far slower."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[cells], matrix.data[cells]
