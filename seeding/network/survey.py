"""All that the paper measures of a folksonomy, as plain values."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from seeding.folksonomy import Folksonomy
from seeding.network import laws
from seeding.network.clustering import SAMPLED_PAIRS
from seeding.network.graph import SEED, Network, network_of
from seeding.network.toy_model import HIERARCHY, fit_model, grow
from seeding.progress import Progress, silent

LEAST_DATED = 500  # applications that a fit of vocabulary growth needs


def survey(
    folksonomy: Folksonomy, suspects: Sequence[int] = (), progress: Progress = silent
) -> dict[str, Any]:
    progress(0, "Linking the tags")
    whole = network_of(folksonomy.pair_counts)
    progress(0.45, "Linking them without the suspects")
    cleaned = network_of(folksonomy.pair_counts, [*suspects, *whole.set_aside])
    progress(0.85, "Fitting power laws and growing the model")
    growth = vocabulary_growth(folksonomy)
    dated = int(growth.x.max(initial=0))
    heaps = laws.fit_curve(growth, growing=True) if dated >= LEAST_DATED else None
    neighbours = laws.means_by(whole.degree, whole.neighbour_degree(), binned=True)
    return _described(whole) | {
        "tags": len(folksonomy.tags),
        "applications": len(folksonomy),
        "dated": dated,
        "isolated_tags": int(np.count_nonzero(whole.degree == 0)),
        "set_aside": [folksonomy.items[item] for item in whole.set_aside],
        "growth": _law(growth, heaps),
        "frequency": _distribution(folksonomy.tag_applications),
        "neighbours": _law(neighbours, laws.fit_curve(neighbours)),
        "without_suspects": _described(cleaned),
        "model": _model(folksonomy),
        "seed": SEED,
    }


def vocabulary_growth(folksonomy: Folksonomy) -> laws.Points:
    """Distinct tags among the first t dated applications. Equal times are shuffled, since a file
    is often sorted by member or tag, and some give only the month."""
    dated = np.random.default_rng(SEED).permutation(np.flatnonzero(~np.isnat(folksonomy.time)))
    stream = folksonomy.tag[dated[np.argsort(folksonomy.time[dated], kind="stable")]]
    firsts = np.sort(np.unique(stream, return_index=True)[1])
    times = np.unique(np.minimum(laws.bin_edges(len(stream)), len(stream)))
    times = times[times > 0]
    return laws.Points(times.astype(float), np.searchsorted(firsts, times).astype(float), times)


def _described(network: Network) -> dict[str, Any]:
    binned = laws.means_by(network.degree, network.clustering, binned=True)
    return {
        "edges": network.edges,
        "mean_clustering": network.mean_clustering,
        "clustering_error": network.clustering_error,
        "sampled_pairs": SAMPLED_PAIRS * network.sampled,
        "strength": _distribution(network.strength),
        "clustering": _law(binned, laws.fit_curve(binned)),
        "by_degree": _listed(laws.means_by(network.degree, network.clustering, binned=False)),
    }


def _model(folksonomy: Folksonomy) -> dict[str, Any] | None:
    items = int(np.count_nonzero(folksonomy.item_applications))
    if not (model := fit_model(items, len(folksonomy.tags), len(folksonomy))):
        return None
    grown = grow(model, np.random.default_rng(SEED))
    settings = asdict(model) | {"items": items, "hierarchy": HIERARCHY}
    return settings | {"simulated": True, "tags": grown.shape[0]} | _described(network_of(grown))


def _distribution(values: laws.Counts) -> dict[str, Any]:
    return _law(laws.density(values), laws.fit_tail(values))


def _law(points: laws.Points, fit: laws.Fit | None) -> dict[str, Any]:
    return _listed(points) | {"fit": fit and asdict(fit)}


def _listed(points: laws.Points) -> dict[str, Any]:
    return {name: values.tolist() for name, values in asdict(points).items()}
