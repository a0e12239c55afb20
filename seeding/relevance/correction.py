"""What judgements add to the estimate: a multilevel logistic model of its errors.

As in Vig, Sen and Riedl 2012, each tag has its own offsets to the signals' weights. Here an item
has offsets too, and both are shared between tags that mean alike and items that are alike.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from threadpoolctl import threadpool_limits

from seeding.relevance.signals import Evidence, Signals
from seeding.vectors import Floats, unit_vectors

ITEM_TRAITS, TAG_TRAITS = 64, 32
# Standard deviations of the priors on the weights of: the constant, a signal, an item's trait.
SHARED = (0.3, 0.3, 0.3)
BY_TAG_TRAIT = (0.5, 0.1, 1.0)
BY_TAG = (0.7, 0.2, 1.5)
# Those of an item's offset, its weight on a tag's trait, and one pair's offset.
BY_ITEM, BY_ITEM_AND_TRAIT, BY_PAIR = 0.3, 1.3, 0.5
# Anchors hold low scores only loosely, so the curve below 0.5 is steepened by one of these.
STEEPNESSES = (1.0, 1.1, 1.2, 1.3, 1.4, 1.5)
_ROUNDS = 80


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs to learn from, as parallel arrays."""

    tags: NDArray[np.intp]
    items: NDArray[np.intp]
    targets: Floats  # from 0 to 1
    weights: Floats
    judged: NDArray[np.bool_]  # the others are anchors
    signals: Floats  # pairs by signals, the constant first
    log_odds: Floats  # before any correction


@dataclass(frozen=True, eq=False)
class Correction:
    evidence: Evidence
    tag_axes: list[Floats]
    item_traits: Floats
    centre: Floats  # of each signal
    spread: Floats
    by_trait: Floats  # tags' traits by signals and items' traits
    by_tag: sparse.csr_array  # tags by the same
    by_item: Floats  # items by tags' traits
    by_pair: sparse.csr_array  # tags by items
    steepness: float

    def for_tags(self, tags: NDArray[np.intp]) -> Callable[[int, Signals, Floats], Floats]:
        """A function from a place in `tags`, that tag's signals and its log-odds to better ones."""
        traits = _tag_traits(self.evidence, tags, self.tag_axes)
        weights = traits @ self.by_trait + self.by_tag[tags].toarray()
        of_signals = weights[:, : len(self.centre)] / self.spread
        change = weights[:, len(self.centre) :] @ self.item_traits.T + traits @ self.by_item.T
        change += self.by_pair[tags].toarray() - (of_signals @ self.centre)[:, None]

        def correct(row: int, signals: Signals, log_odds: Floats) -> Floats:
            changed = log_odds + change[row] + signals.weighted_sum(of_signals[row])
            return _steepened(changed, self.steepness)

        return correct


# It makes thousands of small BLAS calls, and with threads each can stall on busy cores.
@threadpool_limits.wrap(limits=1)
def fit_correction(evidence: Evidence, examples: Examples) -> Correction:
    """The most probable weights, found in units of their priors' deviations."""
    tags, tag = np.unique(examples.tags, return_inverse=True)
    items, item = np.unique(examples.items, return_inverse=True)
    tag_axes = [_main_axes(view, TAG_TRAITS) for view in _views(evidence, tags)]
    traits = _tag_traits(evidence, tags, tag_axes)
    item_traits = evidence.vectors @ _main_axes(evidence.vectors[examples.items], ITEM_TRAITS)
    centre, spread = examples.signals.mean(axis=0), np.maximum(examples.signals.std(axis=0), 0.1)
    centre[0], spread[0] = 0, 1
    features = np.hstack([(examples.signals - centre) / spread, item_traits[examples.items]])

    widths, others = [1, len(centre) - 1, item_traits.shape[1]], traits.shape[1] - 1
    priors = [
        np.repeat([SHARED, *[BY_TAG_TRAIT] * others], widths, axis=1),
        np.repeat([BY_TAG] * len(tags), widths, axis=1),
        np.repeat([(BY_ITEM, BY_ITEM_AND_TRAIT)] * len(items), [1, others], axis=1),
        BY_PAIR * examples.judged,
    ]
    deviations = np.concatenate([prior.ravel() for prior in priors]).astype(np.float32)
    ends = np.cumsum([prior.size for prior in priors])[:-1]
    pair, traits_of_pairs = np.arange(len(tag)), traits[tag]

    def unpack(units: NDArray[np.float64]) -> list[Floats]:
        parts = np.split(units.astype(np.float32) * deviations, ends)
        return [part.reshape(prior.shape) for part, prior in zip(parts, priors, strict=True)]

    def predict(units: NDArray[np.float64]) -> Floats:
        by_trait, by_tag, by_item, by_pair = unpack(units)
        odds = examples.log_odds + by_pair
        odds += np.einsum("ij,ij->i", (traits @ by_trait + by_tag)[tag], features)
        return odds + np.einsum("ij,ij->i", by_item[item], traits_of_pairs)

    def loss(units: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = predict(units)
        errors = examples.weights * (special.expit(odds) - examples.targets)
        of_tags = np.asarray(sparse.csr_array((errors, (tag, pair))) @ features)
        of_items = np.asarray(sparse.csr_array((errors, (item, pair))) @ traits_of_pairs)
        slopes = [part.ravel() for part in (traits.T @ of_tags, of_tags, of_items, errors)]
        misfit = examples.weights * (np.logaddexp(0, odds) - examples.targets * odds)
        total = misfit.sum(dtype=np.float64) + np.square(units).sum() / 2
        return float(total), np.concatenate(slopes) * deviations + units

    start, limits = np.zeros(len(deviations)), {"maxiter": _ROUNDS, "maxcor": 5}
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=limits)  # type: ignore[call-overload]
    by_trait, by_tag, by_item, by_pair = unpack(best.x)
    shape, anchors = evidence.strengths.shape, ~examples.judged
    return Correction(
        evidence,
        tag_axes,
        item_traits,
        centre,
        spread,
        by_trait,
        by_tag=_placing(tags, shape[0]) @ sparse.csr_array(by_tag),
        by_item=_placing(items, shape[1]) @ by_item,
        by_pair=sparse.csr_array((by_pair, (examples.tags, examples.items)), shape=shape),
        steepness=_steepness(predict(best.x)[anchors], examples.targets[anchors]),
    )


def _steepness(log_odds: Floats, before: Floats) -> float:
    """What best brings random pairs' mean score back to what it was without judgements."""
    means = np.array([special.expit(_steepened(log_odds, by)).mean() for by in STEEPNESSES])
    return STEEPNESSES[int(np.abs(means - before.mean()).argmin())]


def _steepened(log_odds: Floats, steepness: float) -> Floats:
    return np.where(log_odds < 0, np.float32(steepness) * log_odds, log_odds)


def _views(evidence: Evidence, tags: NDArray[np.intp]) -> list[Floats]:
    """Where each tag's items lie and, with an encoder, what it means."""
    places = unit_vectors(evidence.strengths[tags] @ evidence.vectors, 1)
    return [places, evidence.meaning.vectors[tags]] if evidence.meaning else [places]


def _tag_traits(evidence: Evidence, tags: NDArray[np.intp], axes: list[Floats]) -> Floats:
    views = [view @ main for view, main in zip(_views(evidence, tags), axes, strict=True)]
    return np.hstack([np.ones((len(tags), 1), np.float32), *views])


def _main_axes(vectors: Floats, count: int) -> Floats:
    variances, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return axes[:, variances > 1e-4][:, -count:].astype(np.float32)


def _placing(rows: NDArray[np.intp], size: int) -> sparse.csr_array:
    """Multiplying by this moves a matrix's rows to these places among `size`."""
    cells = rows, np.arange(len(rows))
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=(size, len(rows)))
