"""The sample's films and the tags that fit them.

A language model wrote `films.csv` for the demo: the details, the synopses and the labels. Lists
are separated by `|`, `fame` runs from 1 to 5, and each of GRADES is a column of tags.
"""

from importlib.resources import files

import numpy as np
import pandas as pd
from scipy import sparse

from seeding.corpus import LIST_DETAILS
from seeding.genome import Genome
from seeding.provenance import Provenance

# All three are ideal by default; raising a study's threshold drops the weaker ones.
GRADES = {"defining": 0.95, "clear": 0.8, "arguable": 0.68}


def read_films() -> pd.DataFrame:
    """Details as `describe_items` takes them, with a list of tags for each grade."""
    with (files("seeding.sample") / "films.csv").open(encoding="utf-8") as file:
        films = pd.read_csv(file, dtype=str, keep_default_na=False).set_index("id")
    for column in (*LIST_DETAILS, *GRADES):
        films[column] = films[column].str.split("|")
    # Pages show the most popular films first. A fixed scatter within each level of fame breaks
    # the ties without favouring one end of the file, which is in order of year.
    scatter = (np.arange(len(films)) * (np.sqrt(5) - 1) / 2) % 1
    films["popularity"] = np.round(2000 * 1.8 ** (films["fame"].astype(int) + scatter))
    return films


def label_genome(films: pd.DataFrame) -> Genome:
    labels = [
        (tag, film, score)
        for grade, score in GRADES.items()
        for film, tags in enumerate(films[grade])
        for tag in tags
    ]
    texts, columns, scores = zip(*labels, strict=True)
    tags, rows = np.unique(texts, return_inverse=True)
    return Genome(
        tags=tags.tolist(),
        items=films.index.tolist(),
        scores=sparse.coo_array(
            (np.array(scores, np.float32), (rows.astype(np.int32), np.array(columns, np.int32))),
            shape=(len(tags), len(films)),
        ).tocsr(),
        provenance=Provenance(
            "simulated", "Relevance is model-labelled: written for the demo, not measured."
        ),
    )
