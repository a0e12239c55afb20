"""Accuracy and calibration of estimated relevance.

python -m benchmarks.accuracy.relevance DATA_FOLDER [--test | --refit]
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy.relevance_weights import IDEAL, fit_weights
from seeding.candidates import Candidates, used_enough
from seeding.corpus import Corpus
from seeding.folksonomy import positions
from seeding.judgements import FITS
from seeding.protocol import Protocol
from seeding.readers.dataset import read_dataset
from seeding.relevance.accuracy import calibration, estimated_scores, measure_accuracy
from seeding.relevance.encoder import Encoder, open_encoder
from seeding.relevance.estimate import estimate_genome
from seeding.relevance.model import WEIGHTS
from seeding.relevance.signals import gather_evidence

PARTS = {"train": 0.7, "validation": 0.15, "test": 0.15}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--test", action="store_true", help="score the test part; never tune on it")
    mode.add_argument("--refit", action="store_true", help="derive the model's weights again")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        source = os.environ.get("TAGSEED_ENCODER") or "Xenova/all-MiniLM-L6-v2"
        encoder = open_encoder(source, Path(cache))
        if arguments.refit:
            for one in (encoder, None):
                refit(arguments.data, one)
        else:
            compare(arguments.data, encoder, "test" if arguments.test else "validation")


def compare(data: Path, encoder: Encoder | None, part: str) -> None:
    survey, real = read_survey(data), read_genome_scores(data)
    asked = survey[survey["part"] == part]
    training = survey[~survey["part"].isin([part, "test"])]
    hetrec = read_dataset(data / "hetrec-movielens").corpus
    small = read_dataset(data / "ml-latest-small").corpus
    for name, corpus, used in (
        ("hetrec-movielens", hetrec, encoder),
        ("hetrec-movielens, no encoder", hetrec, None),
        ("hetrec-movielens, judgements", replace(hetrec, judgements=training), encoder),
        ("hetrec-movielens, judgements, no encoder", replace(hetrec, judgements=training), None),
        ("ml-latest-small", small, encoder),
        ("ml-latest-small, judgements", replace(small, judgements=training), encoder),
    ):
        report_estimate(name, corpus, used)
        report_accuracy(corpus, used, asked, real)
    report_estimate("hetrec-lastfm", read_dataset(data / "hetrec-lastfm").corpus, encoder)


def read_survey(data: Path) -> pd.DataFrame:
    """The sure answers, each with the part that its pair falls in."""
    path = data / "relevance-survey" / "judgements.csv"
    survey = pd.read_csv(path, dtype={"item": str, "tag": str}, keep_default_na=False)
    survey = survey[survey["score"] > 0]
    pair = survey.groupby(["item", "tag"]).ngroup().to_numpy()
    parts = np.random.default_rng(0).choice(list(PARTS), pair.max() + 1, p=list(PARTS.values()))
    return survey.assign(part=parts[pair], weight=1.0)


def read_genome_scores(data: Path) -> pd.DataFrame:
    scores = pd.read_csv(data / "genome-177" / "genome-scores.csv").dropna()
    names = pd.read_csv(data / "genome-177" / "genome-tags.csv", index_col=0, na_filter=False)
    return scores.assign(tag=scores["tagId"].map(names["tag"]), item=scores["movieId"].astype(str))


def report_estimate(name: str, corpus: Corpus, encoder: Encoder | None) -> None:
    tags = np.flatnonzero(used_enough(corpus.folksonomy, Protocol(), estimated=True))
    genome = estimate_genome(corpus, tags, encoder=encoder)
    offerable = np.diff(Candidates(corpus, genome, Protocol()).offerable.indptr)
    folksonomy = corpus.folksonomy
    print(f"\n== {name}: {len(folksonomy):,} applications, {len(folksonomy.tags):,} tags")
    print(f"{len(tags):,} tags x {len(genome.items):,} items")
    print(f"{genome.scores.nnz:,} scores stored")
    print(f"tags with 6 offerable items: {sum(offerable >= 6)}; with 25: {sum(offerable >= 25)}")


def report_accuracy(
    corpus: Corpus, encoder: Encoder | None, survey: pd.DataFrame, real: pd.DataFrame
) -> None:
    folksonomy = corpus.folksonomy
    enough = np.append(used_enough(folksonomy, Protocol(), estimated=True), False)
    real = real[enough[folksonomy.tag_positions(real["tag"])] & real["item"].isin(folksonomy.items)]
    pairs = pd.concat([survey, real], ignore_index=True)
    pairs["estimate"] = estimated_scores(corpus, pairs, encoder)
    tags, items = folksonomy.tag_positions(pairs["tag"]), positions(pairs["item"], folksonomy.items)
    pairs["offerable"] = (pairs["estimate"] > IDEAL) & enough[tags]
    pairs["offerable"] &= folksonomy.pair_counts[tags, items] == 0
    survey, real = pairs[: len(survey)], pairs[len(survey) :]

    scores = survey["estimate"].to_numpy()
    print(measure_accuracy(scores, survey))
    bands = calibration(scores, survey)
    print("fits, by band:", *(f"{band['fits'] or 0:.0%} of {band['answers']};" for band in bands))
    offered = survey["score"][survey["offerable"]] >= FITS
    print(f"fits, where offerable: {offered.mean():.0%} of {len(offered)}")
    both = real[["estimate", "relevance"]]
    print("estimate and real genome: mean", *both.mean().round(3), end="; ")
    print("ideal", *(both > IDEAL).mean().round(4), end="; ")
    offered = real["relevance"][real["offerable"]]
    print(f"real mean where offerable {offered.mean():.2f} of {len(offered)}")


def refit(data: Path, encoder: Encoder | None) -> None:
    corpus, real = read_dataset(data / "hetrec-movielens").corpus, read_genome_scores(data)
    corpus, real = corpus.knowing(real["tag"]), real[real["item"].isin(corpus.folksonomy.items)]
    folksonomy = corpus.folksonomy
    tags, rows = np.unique(folksonomy.tag_positions(real["tag"]), return_inverse=True)
    items = positions(real["item"], folksonomy.items)
    each = gather_evidence(corpus, tags, encoder).signals(tags)
    found = [one.at(np.arange(one.size)) for one in each]
    signals = {
        name: np.array([one[name] for one in found])[rows, items]
        for name in found[0]
        if name != "person"
    }
    # A study shows popular items, so those count for more.
    importance = np.sqrt(1 + folksonomy.item_applications[items])
    print(f"{len(real):,} pairs of {len(tags)} tags and {len(set(items))} movies")
    for name, weight in fit_weights(signals, real["relevance"].to_numpy(), importance).items():
        print(f"{name:10} {weight:6.2f}   in use {WEIGHTS[name][encoder is None]:6.2f}")


if __name__ == "__main__":
    main()
