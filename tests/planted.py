"""Data with planted topics, for the estimator of relevance to find."""

import numpy as np
import pandas as pd

from seeding.corpus import Corpus, describe_items
from seeding.folksonomy import build_folksonomy
from seeding.relevance.learning import fit_relevance

TOPICS = ["horror", "western", "musical", "noir", "sport", "space", "court", "samurai"]


def make_corpus(rows, details=None):
    log = pd.DataFrame(rows, columns=["member", "item", "tag"], dtype=str)
    details = None if details is None else pd.DataFrame.from_dict(details, orient="index")
    folksonomy, _ = build_folksonomy(log, () if details is None else details.index)
    return Corpus(folksonomy, describe_items(folksonomy, details))


def planted():
    """Each topic has 20 items and 5 tags. Item n lacks tag n % 5, which fits it all the same."""
    rng = np.random.default_rng(0)
    return [
        (f"m{rng.integers(200)}", f"{topic}-{item}", f"{topic}{tag}")
        for topic in TOPICS
        for item in range(20)
        for tag in range(5)
        if item % 5 != tag
    ]


def everything(corpus):
    return np.arange(len(corpus.folksonomy.tags))


def scores_of(corpus, tag, encoder=None):
    scores = fit_relevance(corpus, everything(corpus), encoder).score_tags(
        corpus.folksonomy.tag_positions([tag])
    )[0]
    return pd.Series(scores, corpus.folksonomy.items)


def offerable(corpus, tag, encoder=None):
    applied = corpus.folksonomy.to_frame().query("tag == @tag")["item"]
    scores = scores_of(corpus, tag, encoder).drop(applied)
    return set(scores.index[scores > 0.65])
