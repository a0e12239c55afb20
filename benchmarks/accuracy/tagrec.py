"""Figures on HetRec's Last.fm to compare with. docs/method/evaluation.md gives their source."""

from typing import NamedTuple


class Reference(NamedTuple):
    slides: float | None = None  # nDCG@10, as published
    ndcg: float | None = None  # from running TagRec
    seconds: float | None = None  # of CPU, for its whole process


LASTFM = {
    "mp": Reference(None, 0.1136, 1.1),
    "mp-u": Reference(None, 0.2912, 0.9),
    "mp-r": Reference(0.283, 0.2775, 1.6),
    "mp-ur": Reference(0.386, 0.3812, 1.6),
    "cf": Reference(0.317, 0.3114, 5.0),
    "lda": Reference(0.388, 0.3871, 119.0),
    "pitf": Reference(0.414),
    "folkrank": Reference(0.399, 0.3955, 46.0),
    "girptm": Reference(0.397, 0.3931, 1.7),
    "bll": Reference(None, 0.3123, 1.5),
    "bll-ac": Reference(None, 0.3741, 2.4),
    "act-r": Reference(0.425, 0.4224, 3.3),
    "learned": Reference(),
}
