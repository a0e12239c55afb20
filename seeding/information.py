"""Entropy, efficiency and what new applications do to it (Kumar et al., section 3). In bits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from seeding.folksonomy import Folksonomy, positions, tag_key


def xlogx(counts: ArrayLike) -> NDArray[np.float64]:
    """n log2 n for whole counts, which is 0 at 0."""
    n = np.asarray(counts, dtype=np.float64)
    return n * np.log2(np.maximum(n, 1))


@dataclass(frozen=True)
class Entropies:
    tag: float
    item: float
    joint: float

    @property
    def efficiency(self) -> float:
        """I(T; M): how much a tag tells about which item it is on."""
        return self.tag + self.item - self.joint

    @property
    def item_given_tag(self) -> float:
        return self.joint - self.tag

    @property
    def tag_given_item(self) -> float:
        return self.joint - self.item


def entropies(folksonomy: Folksonomy) -> Entropies:
    def entropy(counts: ArrayLike) -> float:
        total = len(folksonomy)
        return float(np.log2(total) - xlogx(counts).sum() / total) if total else np.nan

    return Entropies(
        tag=entropy(folksonomy.tag_applications),
        item=entropy(folksonomy.item_applications),
        joint=entropy(folksonomy.pair_counts.data),
    )


def gain_from(
    change: ArrayLike, count: ArrayLike, total: int, efficiency: float
) -> NDArray[np.float64]:
    """Of `count` more applications, or fewer, that add `change` to the sums in `Additions`."""
    sums, added = total * (efficiency - np.log2(total)), np.asarray(count)
    # Rearranged so that a small gain is not the difference of two large numbers.
    return np.log1p(added / total) / np.log(2) + (change - sums * added / total) / (total + added)


class Additions:
    """New applications, in groups such as participants, and their effect on efficiency.

    I = log2 N + (sum f(n_tm) - sum f(n_t) - sum f(n_m)) / N with f(n) = n log2 n, so only the
    counts that change are visited.
    """

    def __init__(self, folksonomy: Folksonomy, added: pd.DataFrame, groups: int = 1) -> None:
        """`added` has `tag`, `item` and, if there are several groups, `group` from 0."""
        group = added["group"].to_numpy(np.intp) if "group" in added else np.zeros(len(added), int)
        spelling, spellings = pd.factorize(added["tag"])
        tag, tags = pd.factorize(np.array([tag_key(text) for text in spellings], dtype=object))
        tag = tag[spelling]
        item, items = pd.factorize(added["item"])
        pairs, pair = np.unique(tag * len(items) + item, return_inverse=True)

        tag_at, item_at = positions(tags, folksonomy.keys), positions(items, folksonomy.items)
        rows, columns = tag_at[pairs // max(len(items), 1)], item_at[pairs % max(len(items), 1)]
        known = (rows >= 0) & (columns >= 0)
        pair_before = np.zeros(len(pairs))
        if known.any():
            pair_before[known] = folksonomy.pair_counts[rows[known], columns[known]]

        def by_group(cell: NDArray[np.intp], cells: int) -> sparse.csr_array:
            ones = np.ones(len(cell))
            return sparse.coo_array((ones, (group, cell)), shape=(groups, cells)).tocsr()

        # A tag or item that is new stands at -1, which picks the appended zero.
        self._terms = [
            (+1, pair_before, by_group(pair, len(pairs))),
            (-1, np.append(folksonomy.tag_applications, 0)[tag_at], by_group(tag, len(tags))),
            (-1, np.append(folksonomy.item_applications, 0)[item_at], by_group(item, len(items))),
        ]
        self._total = len(folksonomy)
        self._efficiency = entropies(folksonomy).efficiency
        self.sizes = np.bincount(group, minlength=groups)
        self.new_pairs = int((pair_before == 0).sum())

    def gain(self) -> float:
        """Of all the groups together."""
        return float(self.gains(sparse.csr_array(np.ones((1, len(self.sizes)))))[0])

    def group_gains(self) -> NDArray[np.float64]:
        """Of each group on its own."""
        return self.gains(sparse.csr_array(sparse.eye_array(len(self.sizes))))

    def gains(self, weights: sparse.csr_array) -> NDArray[np.float64]:
        """One gain for each row of weights, which says how many times each group is added."""
        change = np.zeros(weights.shape[0])
        for sign, before, by_group in self._terms:
            added = weights @ by_group
            old = before[added.indices]
            added.data = xlogx(old + added.data) - xlogx(old)
            change += sign * added.sum(axis=1)
        return gain_from(change, weights @ self.sizes, self._total, self._efficiency)

    def gains_without_each(
        self, groups: NDArray[np.intp], left_out: NDArray[np.intp]
    ) -> NDArray[np.float64]:
        """Of `groups` together, less each of `left_out` in turn. The others are summed once."""
        change = np.zeros(len(left_out))
        for sign, before, by_group in self._terms:
            after, own = before + by_group[groups].sum(axis=0), by_group[left_out]
            own.data = xlogx(after[own.indices]) - xlogx(after[own.indices] - own.data)
            change += sign * ((xlogx(after) - xlogx(before)).sum() - own.sum(axis=1))
        count = self.sizes[groups].sum() - self.sizes[left_out]
        return gain_from(change, count, self._total, self._efficiency)
