"""Items whose tags look invented or drawn at random. See docs/method/network.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import betaln, logsumexp

from seeding.folksonomy import Folksonomy
from seeding.matrices import blocks, row_of_each
from seeding.phrases import counted

_FEW_TAGS = 10  # an item with fewer is judged only to fill up the list
_EXAMINED = 100  # of an item's shared tags, at most
_WITNESSES = 30  # items that speak for a tag, at most
_REACH = 1000  # items through which a tag makes items alike, at most
_STRAY = 0.7  # the share of an honest item's tags that need not fit its others
_FIRMNESS = 10  # in tags: how closely honest items keep to the usual share of unique ones
_UNIFORM_SHARES = (0, 0.5, 1)  # of a spammer's draws; the rest go by use
_FITTING_LIFT = 2
_LARGE, _SMALLNESS = 30, 12  # smaller items are marked down; larger ones gain nothing by size


@dataclass(frozen=True)
class Suspect:
    item: int  # its position in `Folksonomy.items`
    score: float  # higher is worse; it orders the list and is no probability
    reason: str


def suspects(folksonomy: Folksonomy, count: int = 50) -> list[Suspect]:
    """The `count` tagged items that look most like spam, worst first."""
    if not len(folksonomy):
        return []
    by_tag = (folksonomy.pair_counts > 0).astype(np.float32)
    by_item = by_tag.T.tocsr()
    others = np.diff(by_tag.indptr) - 1
    sizes = np.diff(by_item.indptr)
    unique = (by_item @ (others == 0)).astype(np.intp)
    least = min(_FEW_TAGS, np.sort(sizes)[-count:][0])
    judged = np.flatnonzero(sizes >= max(least, 1))

    rng = np.random.default_rng(0)
    shared = by_item[judged].multiply(others > 0).tocsr()
    shared.eliminate_zeros()
    examined = _thinned(shared, _EXAMINED, rng.permutation(len(others)))
    lift = _lifts(examined, judged, by_tag, rng.permutation(len(sizes)))
    owner = row_of_each(examined)

    # Each tag's chance in a uniform draw, over its chance in a draw by use.
    uniform = by_tag.nnz / len(others) / others[examined.indices]
    honest = _STRAY + (1 - _STRAY) * lift
    draws = [
        np.bincount(owner, np.log((share * uniform + 1 - share) / honest), len(judged))
        for share in _UNIFORM_SHARES
    ]
    usual = unique.sum() / sizes.sum()
    score = logsumexp(draws, axis=0) + _invention(unique[judged], sizes[judged], usual)
    score += _SMALLNESS * np.log(np.minimum(sizes[judged] / _LARGE, 1))

    seen, fitting = np.diff(examined.indptr), np.bincount(owner, lift > _FITTING_LIFT, len(judged))
    usually_fitting = fitting.sum() / max(seen.sum(), 1)
    found = []
    for row in np.argsort(-score, kind="stable")[:count]:
        item = int(judged[row])
        reason = _reason(
            sizes[item], unique[item], usual, seen[row], int(fitting[row]), usually_fitting
        )
        found.append(Suspect(item, float(score[row]), reason))
    return found


def _thinned(matrix: sparse.csr_array, most: int, priority: NDArray[np.intp]) -> sparse.csr_array:
    """Each row's first `most` entries, in the columns' order of priority."""
    row = row_of_each(matrix)
    order = np.argsort(row * matrix.shape[1] + priority[matrix.indices])
    kept = order[np.arange(len(row)) - matrix.indptr[row] < most]
    return sparse.csr_array((matrix.data[kept], (row[kept], matrix.indices[kept])), matrix.shape)


def _lifts(
    examined: sparse.csr_array,
    items: NDArray[np.intp],
    by_tag: sparse.csr_array,
    priority: NDArray[np.intp],
) -> NDArray[np.float64]:
    """For each entry: how much more the tag's other items resemble this one than any item does."""
    reach, witnesses = _thinned(by_tag, _REACH, priority), _thinned(by_tag, _WITNESSES, priority)
    uses, reached = np.diff(by_tag.indptr), np.diff(reach.indptr)
    sizes = np.maximum(by_tag.sum(axis=0), 1)
    weight = uses**-0.5
    lifts = [np.empty(0)]
    for block in blocks(len(items), by_tag.shape[1]):
        rows, own = examined[block], items[block]
        overlaps = rows.multiply(weight).tocsr() @ reach
        alike = overlaps.toarray()
        total = overlaps.sum(axis=1) - alike[np.arange(len(own)), own]
        owner, tag = row_of_each(rows), rows.indices
        entry, witness = witnesses[tag].tocoo().coords
        other = witness != own[owner[entry]]
        entry, witness = entry[other], witness[other]
        # A tag may not vouch for itself.
        likeness = (alike[owner[entry], witness] - weight[tag[entry]]) / sizes[witness]
        mean = np.bincount(entry, likeness, len(tag)) / np.bincount(entry, minlength=len(tag))
        rest = total[owner] - weight[tag] * (reached[tag] - 1)
        # With no other shared tag, there is nothing for this one to fit.
        lift = np.divide(mean.clip(0) * by_tag.nnz, rest, np.ones(len(tag)), where=rest > 1e-6)
        lifts.append(lift)
    return np.concatenate(lifts)


def _invention(
    unique: NDArray[np.intp], sizes: NDArray[np.intp], usual: float
) -> NDArray[np.float64]:
    """Log odds from the number of tags on no other item, by two beta-binomial laws."""

    def chance(new: float, old: float) -> NDArray[np.float64]:
        return betaln(unique + new, sizes - unique + old) - betaln(new, old)

    return chance(0.5, 0.5) - chance(0.5 + _FIRMNESS * usual, 0.5 + _FIRMNESS * (1 - usual))


def _reason(
    size: int, unique: int, usual: float, seen: int, fitting: int, usually_fitting: float
) -> str:
    findings = []
    if unique:
        are = "is" if unique == 1 else "are"
        findings.append(
            f"{unique:,} {are} on no other item ({unique / size:.0%}; {usual:.0%} is usual)"
        )
    if seen > 1:
        which = "examined" if seen < size - unique else "in use elsewhere"
        go = "goes" if fitting == 1 else "go"
        findings.append(
            f"{fitting or 'none'} of the {seen} {which} {go} with the rest on other items "
            f"({fitting / seen:.0%}; {usually_fitting:.0%} is usual)"
        )
    if not findings:
        return "It has only 1 tag, which is too few to judge by."
    return f"Of its {counted(size, 'tag')}, {', and '.join(findings)}."
