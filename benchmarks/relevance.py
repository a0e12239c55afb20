"""Accuracy, calibration and speed of estimated relevance.

python -m benchmarks.relevance DATA_FOLDER [--refit | --large]
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus, describe_items
from seeding.folksonomy import build_folksonomy, positions
from seeding.protocol import Protocol
from seeding.readers.dataset import read_dataset
from seeding.relevance.accuracy import FITS, measure_accuracy, score_judgements
from seeding.relevance.calibration import fit_weights
from seeding.relevance.estimate import estimate_genome
from seeding.relevance.model import WEIGHTS, fit_relevance

BANDS = [0, 0.2, 0.4, 0.65, 0.8, 0.9, 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--refit", action="store_true", help="derive the model's weights again")
    mode.add_argument("--large", action="store_true", help="time generated data as big as ml-32m")
    arguments = parser.parse_args()
    data = arguments.data
    if arguments.large:
        report_estimate("generated", generate_large())
        print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")
        return

    titles = data / "ml-latest-small" / "movies.csv"
    corrected = read_dataset(data / "hetrec-movielens", metadata=titles).corpus
    if arguments.refit:
        refit(corrected, read_genome_scores(data, corrected))
        return
    survey = pd.read_csv(
        data / "relevance-survey" / "judgements.csv",
        dtype={"item": str, "tag": str},
        keep_default_na=False,
    )
    for name, corpus in {
        "hetrec-movielens": read_dataset(data / "hetrec-movielens").corpus,
        "hetrec-movielens with corrected titles": corrected,
        "ml-latest-small": read_dataset(data / "ml-latest-small").corpus,
    }.items():
        report_estimate(name, corpus)
        report_accuracy(corpus, survey, read_genome_scores(data, corpus))
    report_estimate("hetrec-lastfm", read_dataset(data / "hetrec-lastfm").corpus)


def report_estimate(name: str, corpus: Corpus) -> None:
    tags = np.flatnonzero(used_enough(corpus.folksonomy, Protocol(), estimated=True))
    start = time.perf_counter()
    genome = estimate_genome(corpus, tags)
    seconds = time.perf_counter() - start
    offerable = np.diff(Candidates(corpus, genome, Protocol()).offerable.indptr)
    folksonomy = corpus.folksonomy
    print(f"\n== {name}: {len(folksonomy):,} applications, {len(folksonomy.tags):,} tags")
    print(f"{len(tags):,} tags x {len(genome.items):,} items in {seconds:.1f} s")
    print(f"{genome.scores.nnz:,} scores stored")
    print(f"tags with 6 offerable items: {sum(offerable >= 6)}; with 25: {sum(offerable >= 25)}")


def report_accuracy(corpus: Corpus, survey: pd.DataFrame, real: pd.DataFrame) -> None:
    model = fit_relevance(corpus)
    survey = survey[survey["score"] > 0]
    scores = score_judgements(model, corpus.folksonomy, survey)
    print("survey:", measure_accuracy(scores, survey))
    tags = corpus.folksonomy.tag_positions(survey["tag"])
    items = positions(survey["item"], corpus.folksonomy.items)
    print("share of answers that say the tag fits, by score")
    print_bands(scores, survey["score"].to_numpy() >= FITS, is_applied(corpus, tags, items))
    tags, items = real["tag"].to_numpy(), real["item"].to_numpy()
    print("mean score in the real genome, by score")
    print_bands(
        model.score_pairs(tags, items),
        real["relevance"].to_numpy(),
        is_applied(corpus, tags, items),
    )


def is_applied(
    corpus: Corpus, tags: NDArray[np.intp], items: NDArray[np.intp]
) -> NDArray[np.bool_]:
    return (tags >= 0) & (items >= 0) & (corpus.folksonomy.pair_counts[tags, items] > 0)


def print_bands(scores: NDArray[np.float32], truth: NDArray, applied: NDArray[np.bool_]) -> None:
    pairs = pd.DataFrame({"score": scores, "truth": truth.astype(float)})
    columns = {}
    for name, rows in {"all": pairs, "not applied": pairs[~applied]}.items():
        bands = rows.groupby(pd.cut(rows["score"], BANDS))["truth"].agg(["size", "mean"])
        ideal = rows["truth"][rows["score"] > 0.65].agg(["size", "mean"]).rename("above 0.65")
        columns[name] = pd.concat([bands, ideal.to_frame().T]).astype({"size": int})
    print(pd.concat(columns, axis=1).round(2).to_string())


def read_genome_scores(data: Path, corpus: Corpus) -> pd.DataFrame:
    """The real genome's scores, by position, for the corpus's items and candidate tags."""
    folksonomy = corpus.folksonomy
    scores = pd.read_csv(data / "genome-177" / "genome-scores.csv").dropna()
    names = pd.read_csv(data / "genome-177" / "genome-tags.csv", index_col=0, na_filter=False)
    scores["tag"] = folksonomy.tag_positions(scores["tagId"].map(names["tag"]))
    scores["item"] = positions(scores["movieId"].astype(str), folksonomy.items)
    scores = scores[(scores["tag"] >= 0) & (scores["item"] >= 0)]
    return scores[used_enough(folksonomy, Protocol(), estimated=True)[scores["tag"]]]


def refit(corpus: Corpus, real: pd.DataFrame) -> None:
    tags, rows = np.unique(real["tag"], return_inverse=True)
    items = real["item"].to_numpy()
    shape = len(tags), len(corpus.items)
    signals = {
        name: np.broadcast_to(values, shape)[rows, items]
        for name, values in fit_relevance(corpus).evidence.signals(tags).values.items()
        if name != "person"
    }
    # A study shows popular items, so those count for more.
    importance = np.sqrt(1 + corpus.folksonomy.item_applications[items])
    print(f"{len(real):,} pairs of {len(tags)} tags and {len(set(items))} movies")
    for name, weight in fit_weights(signals, real["relevance"].to_numpy(), importance).items():
        print(f"{name:10} {weight:6.2f}   in use {WEIGHTS[name]:6.2f}")


def generate_large() -> Corpus:
    """Long-tailed data of ml-32m's size, in which half of the applications follow a topic."""
    rng = np.random.default_rng(0)
    applications, items, tags, members, topics = 2_020_000, 87_585, 190_000, 16_000, 200

    def long_tail(size: int, offset: int, slope: float, draws: int) -> NDArray[np.int64]:
        chances = (np.arange(size) + offset) ** -slope
        return rng.choice(size, draws, p=chances / chances.sum())

    def phrases(count: int) -> NDArray[np.object_]:
        words = long_tail(60_000, 3, 1.0, 3 * count).reshape(count, 3)
        lengths = rng.integers(1, 4, count)
        texts = (" ".join(f"w{w}" for w in row[:n]) for row, n in zip(words, lengths, strict=True))
        return np.array(list(texts), object)

    item = long_tail(items, 100, 1.2, applications)
    tag = long_tail(tags, 50, 1.2, applications)
    tag = np.where(rng.random(applications) < 0.5, tag - tag % topics + item % topics, tag)
    log = pd.DataFrame(
        {
            "member": long_tail(members, 2, 1.1, applications),
            "item": item,
            "tag": pd.unique(phrases(2 * tags))[tag],
        }
    )
    details = pd.DataFrame(
        {
            "title": phrases(items),
            "year": rng.integers(1920, 2024, items).astype(str),
            "genres": [[f"g{i % 20}", f"g{20 + i % 7}"] for i in range(items)],
        },
        index=np.arange(items).astype(str),
    )
    folksonomy, _ = build_folksonomy(log, details.index)
    return Corpus(folksonomy, describe_items(folksonomy, details))


if __name__ == "__main__":
    main()
