"""Small data sets, built in memory, whose right answers can be worked out by hand."""

import numpy as np
import pandas as pd
from scipy import sparse

from seeding.corpus import Corpus, describe_items
from seeding.folksonomy import build_folksonomy
from seeding.genome import Genome
from seeding.usage import COUNTS, Usage


def folksonomy_of(rows, items=()):
    """Rows are (member, item, tag)."""
    return build_folksonomy(pd.DataFrame(rows, columns=["member", "item", "tag"]), items)[0]


def corpus_of(rows, relevance, *, popularity=None, usage=None, hidden=(), items=None):
    """`relevance` is {tag: {item: score}}, and `usage` is {tag: (views, clicks, ..., downs)}."""
    scored = list(dict.fromkeys(item for scores in relevance.values() for item in scores))
    folksonomy = folksonomy_of(rows, scored if items is None else items)
    table = [[scores.get(item, 0) for item in scored] for scores in relevance.values()]
    details = pd.DataFrame(index=folksonomy.items)
    details["title"] = [f"Film {item}" for item in details.index]
    details["showable"] = ~details.index.isin(hidden)
    if popularity:
        details["popularity"] = pd.Series(popularity)
    totals = usage and np.array([usage.get(tag, [0] * 5) for tag in folksonomy.tags], float).T
    return Corpus(
        folksonomy,
        describe_items(folksonomy, details),
        genome=Genome(list(relevance), scored, sparse.csr_array(np.array(table, np.float32))),
        usage=usage and Usage(**dict(zip(COUNTS, totals, strict=True))),
    )


def random_corpus(seed, tags=30, items=40, members=12, applications=260):
    """Long-tailed, with some tags and items that the genome does not score."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(2, tags + 2)
    rows = [
        (f"u{rng.integers(members)}", f"i{rng.integers(items):02}", f"t{tag:02}")
        for tag in rng.choice(tags, applications, p=weights / weights.sum())
    ]
    relevance = {
        f"t{tag:02}": {f"i{item:02}": round(rng.random(), 2) for item in range(items - 4)}
        for tag in range(1, tags)
    }
    return corpus_of(
        rows,
        relevance,
        popularity={f"i{item:02}": rng.integers(15) for item in range(items)},
        usage={f"t{tag:02}": rng.integers(0, [90, 6, 3, 5, 5]) for tag in range(tags)},
        hidden=["i03"],
    )
