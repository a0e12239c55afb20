"""Collapsed Gibbs sampling for LDA. Importing this loads numba.

A token of tag t in document d takes topic k in proportion to

    (n_dk + alpha)(n_kt + η) / (n_k + Vη)

As in SparseLDA (Yao, Mimno and McCallum 2009), nearly all of that mass lies with the few topics
that hold the tag already, so a draw seldom visits the others.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.compiling import compiled
from seeding.matrices import count_pairs, spans, starts_of


def chain(
    documents: sparse.csr_array, topics: int, alpha: float, eta: float, rng: np.random.Generator
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32]]]:
    """The tag and the topic of every token after each sweep. The arrays are reused."""
    repeats = documents.data.astype(np.int64)
    tag = np.repeat(documents.indices, repeats).astype(np.int32)
    starts = starts_of(repeats)[documents.indptr]
    tags = documents.shape[1]
    # Each tag starts whole in one topic, the most used in different ones. That keeps lists short.
    uses = np.bincount(tag, minlength=tags)
    home = np.empty(tags, np.int32)
    home[np.argsort(-uses, kind="stable")] = np.arange(tags) % topics
    topic = home[tag]
    # n_kt as a list for each tag, with room for as many topics as it could ever have.
    held = count_pairs(tag, topic, (tags, topics))
    first = starts_of(np.minimum(uses, topics))[:-1]
    lengths = np.diff(held.indptr)
    listed, counts = np.zeros((2, len(tag)), np.int32)
    filled = spans(first, lengths)
    listed[filled], counts[filled] = held.indices, held.data
    end = first + lengths
    sizes = np.full(topics, (np.count_nonzero(uses) or 1) * eta, np.float64)
    sizes += np.bincount(topic, minlength=topics)
    while True:
        _sweep(
            starts, tag, topic, first, end, listed, counts, sizes,
            np.full(topics, alpha), alpha / sizes, eta, rng.random(len(tag)),
        )  # fmt: skip
        yield tag, topic


@compiled(error_model="numpy", fastmath=True)
def _sweep(
    starts: NDArray[np.int64],  # of each document's tokens
    tag: NDArray[np.int32],
    topic: NDArray[np.int32],
    first: NDArray[np.int64],  # tag t has listed[first[t] : end[t]], and those counts
    end: NDArray[np.int64],
    listed: NDArray[np.int32],
    counts: NDArray[np.int32],
    sizes: NDArray[np.float64],  # n_k + Vη
    here: NDArray[np.float64],  # n_dk + alpha, for the document in hand
    pull: NDArray[np.float64],  # here / sizes
    eta: float,
    draws: NDArray[np.float64],
) -> None:
    def shift(k: int, in_document: float, in_topic: float) -> float:
        """Change a topic's counts, and say how much its pull grew."""
        before = pull[k]
        here[k] += in_document
        sizes[k] += in_topic
        pull[k] = here[k] / sizes[k]
        return pull[k] - before

    all_pull = 0.0
    for k in range(len(pull)):
        all_pull += pull[k]
    for document in range(len(starts) - 1):
        tokens = range(starts[document], starts[document + 1])
        for token in tokens:
            all_pull += shift(topic[token], 1.0, 0.0)
        for token in tokens:
            t, old = tag[token], topic[token]
            all_pull += shift(old, -1.0, -1.0)
            place = first[t]
            while listed[place] != old:
                place += 1
            counts[place] -= 1
            if counts[place] == 0:
                end[t] -= 1
                listed[place], counts[place] = listed[end[t]], counts[end[t]]

            mass = 0.0
            for place in range(first[t], end[t]):
                mass += pull[listed[place]] * counts[place]
            left = draws[token] * (mass + eta * all_pull)
            place = first[t]
            if left < mass:
                while place < end[t] - 1:
                    left -= pull[listed[place]] * counts[place]
                    if left < 0:
                        break
                    place += 1
            else:
                left, new = (left - mass) / eta, 0
                while new < len(pull) - 1 and left >= pull[new]:
                    left -= pull[new]
                    new += 1
                while place < end[t] and listed[place] != new:
                    place += 1
                if place == end[t]:
                    listed[place], counts[place] = new, 0
                    end[t] += 1
            counts[place] += 1
            topic[token] = listed[place]
            all_pull += shift(topic[token], 1.0, 1.0)
        for token in tokens:
            all_pull += shift(topic[token], -1.0, 0.0)
