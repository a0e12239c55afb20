"""Long-tailed data with the shape of MovieLens 25M. It is random, and fit only for timing."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray

APPLICATIONS, MEMBERS, TAGS, MOVIES = 1_093_360, 14_592, 65_000, 62_423
GENOME_MOVIES, GENOME_TAGS = 13_816, 1_128
RATINGS = 25_000_095


def long_tail(rng: np.random.Generator, kinds: int, draws: int, slope: float) -> NDArray[np.int64]:
    weights = np.arange(10, kinds + 10) ** -slope
    return rng.choice(kinds, draws, p=weights / weights.sum()) + 1


def write_release(folder: Path, seed: int = 0) -> Path:
    rng = np.random.default_rng(seed)
    movies, scored = np.arange(1, MOVIES + 1), np.arange(1, GENOME_TAGS + 1)
    # About one pair in twenty is ideal, more for some tags than for others.
    breadth = rng.uniform(0.1, 0.9, GENOME_TAGS)
    tables = {
        "movies": {
            "movieId": movies,
            "title": [f"Film {movie} ({1950 + movie % 70})" for movie in movies],
            "genres": rng.choice(["Drama", "Comedy|Romance", "Action|Sci-Fi"], MOVIES),
        },
        "tags": {
            "userId": long_tail(rng, MEMBERS, APPLICATIONS, 1.2),
            "movieId": long_tail(rng, MOVIES, APPLICATIONS, 0.9),
            "tag": [f"tag {tag}" for tag in long_tail(rng, TAGS, APPLICATIONS, 1.1)],
            "timestamp": rng.integers(1_135_000_000, 1_574_000_000, APPLICATIONS),
        },
        "ratings": {
            "userId": rng.integers(1, 162_542, RATINGS),
            "movieId": long_tail(rng, MOVIES, RATINGS, 1.1),
            "rating": 4.0,
            "timestamp": 1_500_000_000,
        },
        "genome-tags": {"tagId": scored, "tag": [f"tag {tag}" for tag in scored]},
        "genome-scores": {
            "movieId": np.repeat(movies[:GENOME_MOVIES], GENOME_TAGS),
            "tagId": np.tile(scored, GENOME_MOVIES),
            "relevance": rng.beta(breadth, 2, (GENOME_MOVIES, GENOME_TAGS)).ravel().round(5),
        },
    }
    folder.mkdir()
    for name, columns in tables.items():
        duckdb.from_df(pd.DataFrame(columns)).write_csv(str(folder / f"{name}.csv"))
    return folder


def write_people(path: Path, count: int) -> Path:
    """A random sample of the members, made up to the count with people who have not tagged."""
    members = np.random.default_rng(0).permutation(max(count, MEMBERS))[:count] + 1
    path.write_text("email,member\n" + "".join(f"p{n}@example.org,{n}\n" for n in members))
    return path
