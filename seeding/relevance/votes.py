"""How much the applications say, once prolific members and stray votes are discounted."""

import numpy as np
from scipy import sparse

from seeding.folksonomy import NO_MEMBER, Folksonomy
from seeding.vectors import Floats, row_sums, with_weights

# Beyond about this many uses of one tag, a member is filing, and each use says less.
HABIT = 10


def pair_strengths(folksonomy: Folksonomy) -> sparse.csr_array:
    """How firmly each item (columns) carries each tag (rows), from 0 to 1."""
    weights = (1 + (_uses(folksonomy) - 1) / HABIT) ** -0.5
    votes = sparse.coo_array(
        (weights, (folksonomy.tag, folksonomy.item)),
        shape=(len(folksonomy.tags), len(folksonomy.items)),
    ).tocsr()
    support = np.log2(1 + votes.data)
    # One vote means less on an item whose leading tag has a hundred.
    leading = np.ones(votes.shape[1])
    np.maximum.at(leading, votes.indices, support)
    return with_weights(votes, np.minimum(support / np.sqrt(leading[votes.indices]), 1))


def independence(folksonomy: Folksonomy) -> Floats:
    """For each tag, the chance that two of its applications are by different members.

    This is the Gini-Simpson index. Applications without a member count as different people's.
    """
    by_others = 1 - _uses(folksonomy) / folksonomy.tag_applications[folksonomy.tag]
    by_others[folksonomy.member == NO_MEMBER] = 1
    totals = np.bincount(folksonomy.tag, by_others, len(folksonomy.tags))
    return (totals / np.maximum(folksonomy.tag_applications, 1)).astype(np.float32)


def _uses(folksonomy: Folksonomy) -> Floats:
    """For each application, how often its member used its tag; 1 without a member."""
    habit = folksonomy.member.astype(np.int64) * len(folksonomy.tags) + folksonomy.tag
    _, group, sizes = np.unique(habit, return_inverse=True, return_counts=True)
    return np.where(folksonomy.member == NO_MEMBER, 1, sizes[group]).astype(np.float32)


def insistence(folksonomy: Folksonomy) -> Floats:
    """For each tag, its share of the further applications on the items that carry it.

    The first application is left out, since it is what made the item a carrier. Times an item's
    applications, this is how many the tag should have there if it fitted.
    """
    counts = folksonomy.pair_counts
    further = row_sums(counts, folksonomy.item_applications[counts.indices] - 1.0)
    return (row_sums(counts, counts.data - 1.0) + 0.5) / (further + 20)
