"""Tag logs with a known history."""

from collections import Counter
from itertools import chain
from math import log2

import numpy as np
import pandas as pd

from seeding.folksonomy import build_folksonomy


def log_of(months, undated=()):
    """Each month, from January 2010, is a list of (tag, item)."""
    start = np.datetime64("2010-01")
    rows = [(*pair, str(start + n)) for n, pairs in enumerate(months) for pair in pairs]
    rows += [(*pair, None) for pair in undated]
    return build_folksonomy(pd.DataFrame(rows, columns=["tag", "item", "time"]))[0]


def mutual_information(months):
    """By its definition, the mean of log p(t, m) / p(t) p(m)."""
    pairs = list(chain(*months))
    joint, (tags, items) = Counter(pairs), map(Counter, zip(*pairs, strict=True))
    return np.mean([log2(joint[t, m] * len(pairs) / (tags[t] * items[m])) for t, m in pairs])


def stationary(months):
    """Tags and items drawn independently, in the same way each month."""
    draws = np.random.default_rng(1).integers(60, size=(months, 200, 2))
    return [[(f"t{tag}", f"m{item}") for tag, item in month] for month in draws]
