"""Long-tailed data in the shapes of public releases. It is random, and fit only for timing."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tests.files import write_sample

_TOPICS = 200
# The commonest words are real, so that WordNet has something to say.
_WORDS = "lake sky sunset red comedy running dark city lakes war music funny sundown blue".split()  # noqa: SIM905
_SYLLABLES = [first + vowel for first in "bcdfghklmnprstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class Shape:
    applications: int
    members: int
    items: int
    tags: int  # to draw from; the rarest go unused
    tags_a_post: float = 3
    item_slope: float = 0.9
    ratings: int = 0
    genome: tuple[int, int] = (0, 0)  # items and tags
    follows: int = 0
    words_an_item: int = 0
    largest_item: int = 0  # the tags of one more item, as a spammer would leave it

    def tenfold(self) -> "Shape":
        """Catalogues and vocabularies grow more slowly than logs."""
        grown = {name: 10 * getattr(self, name) for name in ("applications", "members", "follows")}
        return replace(self, **grown, items=2 * self.items, tags=3 * self.tags)


ML_25M = Shape(1_093_360, 14_592, 62_423, 73_000, ratings=25_000_095, genome=(13_816, 1_128))
ML_32M = Shape(2_000_072, 15_848, 87_585, 160_000, ratings=32_000_204)
LASTFM = Shape(186_479, 1_892, 17_632, 11_946, tags_a_post=2.6, follows=25_434, words_an_item=30)
CITEULIKE = Shape(239_253, 5_551, 16_980, 80_000, item_slope=0.59)  # about 2.3 million edges
PHOTOS = Shape(1_200_000, 14_592, 100_000, 73_000, item_slope=0.6)


@dataclass(frozen=True)
class Size:
    """Where a shape is None, the sample stands in."""

    name: str
    summary: str
    invited: int
    events: int
    live: int  # applications sent to the site since the import
    films: Shape | None = None
    unscored: Shape | None = None
    music: Shape | None = None
    articles: Shape | None = None
    photos: Shape | None = None


SIZES = {
    size.name: size
    for size in (
        Size("small", "the sample films, and a study of 100", 100, 50_000, 500),
        Size(
            "usual",
            "the shapes of ml-25m, ml-32m, Last.fm and citeulike-a, and a study of 1,611",
            *(1_611, 5_000_000, 50_000, ML_25M, ML_32M, LASTFM, CITEULIKE, PHOTOS),
        ),
        Size(
            "tenfold",
            "ten times the applications, members, participants and events; three times the tags "
            "and twice the items; the same ratings, genome and live applications",
            *(16_110, 50_000_000, 50_000),
            *(shape.tenfold() for shape in (ML_25M, ML_32M, LASTFM, CITEULIKE, PHOTOS)),
        ),
    )
}


class Data:
    """Files are kept in the cache until the seed, their shape or this module changes."""

    def __init__(self, cache: Path, seed: int) -> None:
        self.cache, self.seed = cache.resolve(), seed

    def folder(self, shape: Shape | None) -> Path:
        return self._kept(_write_dataset, shape) if shape else self._kept(_write_sample)

    def events(self, shape: Shape | None, count: int) -> Path:
        return self._kept(_write_events, self.folder(shape), count) / "events.csv"

    def people(self, shape: Shape | None, count: int, members: int) -> Path:
        """That many are members who have tagged, if there are enough; the rest are new."""
        return self._kept(_write_people, self.folder(shape), count, members) / "people.csv"

    def drawn(self, shape: Shape | None, count: int) -> pd.DataFrame:
        """Applications, so that the heaviest members, items and tags come up most."""
        rows = self._kept(_write_draw, self.folder(shape)) / "drawn.csv"
        log = pd.read_csv(rows, dtype=str, na_filter=False)
        return log.sample(count, replace=True, random_state=self.seed, ignore_index=True)

    def _kept(self, write: Callable[..., None], *arguments: Any) -> Path:
        recipe = repr((write.__name__, arguments, Path(__file__).read_text()))
        folder = self.cache / f"generated-{self.seed}-{sha256(recipe.encode()).hexdigest()[:12]}"
        if not folder.exists():
            shutil.rmtree(unfinished := folder.with_suffix(".part"), ignore_errors=True)
            unfinished.mkdir(parents=True)
            write(unfinished, np.random.default_rng(self.seed), *arguments)
            unfinished.rename(folder)
        return folder


def long_tail(rng: np.random.Generator, kinds: int, draws: int, slope: float) -> NDArray[np.int64]:
    weights = np.arange(10, kinds + 10) ** -slope
    return rng.choice(kinds, draws, p=weights / weights.sum())


def _phrases(rng: np.random.Generator, count: int, shortest: int, longest: int) -> list[str]:
    made_up = ("".join(parts) for parts in rng.choice(_SYLLABLES, (60_000, 3)))
    words = np.array([*_WORDS, *made_up], object)
    rows = words[long_tail(rng, len(words), count * longest, 0.9)].reshape(count, longest)
    lengths = rng.integers(shortest, longest + 1, count)
    return [" ".join(row[:length]) for row, length in zip(rows, lengths, strict=True)]


def _log(rng: np.random.Generator, shape: Shape, tags: NDArray) -> pd.DataFrame:
    """A third of the tags follow the item's topic, and a third the member's."""
    posts = int(shape.applications / shape.tags_a_post)
    post = np.sort(rng.integers(posts, size=shape.applications))
    member = long_tail(rng, shape.members, posts, 1.0)[post]
    item = long_tail(rng, shape.items, posts, shape.item_slope)[post]
    tag = long_tail(rng, shape.tags, shape.applications, 1.1)
    topic = np.choose(rng.integers(3, size=len(tag)), [tag, item, member]) % _TOPICS
    tag = (tag - tag % _TOPICS + topic) % shape.tags
    time = np.sort(rng.integers(1_135_000_000, 1_574_000_000, posts))[post]
    spam = rng.choice(shape.tags, shape.largest_item, replace=False)
    item[: len(spam)], tag[: len(spam)] = shape.items - 1, spam
    tag = pd.Categorical.from_codes(tag, tags)
    return pd.DataFrame({"userId": member + 1, "movieId": item + 1, "tag": tag, "timestamp": time})


def _write_dataset(folder: Path, rng: np.random.Generator, shape: Shape) -> None:
    """As MovieLens lays it out if it has ratings, and otherwise as plain tables."""
    tags = pd.unique(np.array([*_WORDS, *_phrases(rng, 3 * shape.tags, 1, 3)], object))[
        : shape.tags
    ]
    ids, titles = np.arange(1, shape.items + 1), _phrases(rng, shape.items, 1, 4)
    items = {
        "movieId": ids,
        "title": [f"{title.title()} ({1950 + n % 70})" for n, title in enumerate(titles)],
        "genres": rng.choice(["Drama", "Comedy|Romance", "Action|Sci-Fi"], shape.items),
    }
    if shape.words_an_item:
        items["synopsis"] = _phrases(rng, shape.items, shape.words_an_item, shape.words_an_item)
    names = ("tags", "movies") if shape.ratings else ("applications", "items")
    tables = dict(zip(names, (_log(rng, shape, tags), items), strict=True))
    if shape.ratings:
        tables["ratings"] = {
            "userId": rng.integers(1, 162_542, shape.ratings),
            "movieId": long_tail(rng, shape.items, shape.ratings, 1.1) + 1,
            "rating": 4.0,
            "timestamp": 1_500_000_000,
        }
    if shape.follows:
        one, other = long_tail(rng, shape.members, 2 * shape.follows, 0.6).reshape(2, -1) + 1
        tables["follows"] = {"member": one, "follows": other}
    if all(shape.genome):
        movies, scored = (np.arange(1, count + 1) for count in shape.genome)
        # About one pair in twenty is ideal, more for some tags than for others.
        scores = rng.beta(rng.uniform(0.1, 0.9, len(scored)), 2, shape.genome)
        tables["genome-tags"] = {"tagId": scored, "tag": tags[: len(scored)]}
        tables["genome-scores"] = {
            "movieId": np.repeat(movies, len(scored)),
            "tagId": np.tile(scored, len(movies)),
            "relevance": scores.ravel().round(5),
        }
    for name, columns in tables.items():
        duckdb.from_df(pd.DataFrame(columns)).write_csv(str(folder / f"{name}.csv"))


def _write_sample(folder: Path, rng: np.random.Generator) -> None:
    write_sample(folder)


def _read_log(dataset: Path) -> pd.DataFrame:
    (path,) = (path for path in dataset.iterdir() if path.stem in ("tags", "applications"))
    log = pd.read_csv(path, dtype="category", na_filter=False)
    return log.rename(columns={"userId": "member", "movieId": "item"})[["member", "item", "tag"]]


def _write_draw(folder: Path, rng: np.random.Generator, dataset: Path) -> None:
    drawn = _read_log(dataset).sample(50_000, replace=True, random_state=rng)
    drawn.to_csv(folder / "drawn.csv", index=False)


def _write_people(
    folder: Path, rng: np.random.Generator, dataset: Path, count: int, members: int
) -> None:
    known = rng.permutation(_read_log(dataset)["member"].cat.categories)[:members]
    people = pd.DataFrame({"email": [f"p{n}@example.org" for n in range(count)]})
    people.assign(member=pd.Series(known)).to_csv(folder / "people.csv", index=False)


def _write_events(folder: Path, rng: np.random.Generator, dataset: Path, count: int) -> None:
    """The year 2024, in order. Few share a day, tag, kind and member, which is the hard case."""
    tags = _read_log(dataset)["tag"].value_counts().index
    kinds, shares = ["view", "click", "search", "up", "down"], [0.9, 0.05, 0.03, 0.01, 0.01]
    seconds = np.arange(count) * (365 * 86_400) // count
    events = {
        "tag": pd.Categorical.from_codes(long_tail(rng, len(tags), count, 1.0), list(tags)),
        "event": pd.Categorical.from_codes(rng.choice(len(kinds), count, p=shares), kinds),
        "time": np.datetime64("2024-01-01T00:00:00") + seconds,
        "member": long_tail(rng, max(100, count // 300), count, 0.7),
    }
    duckdb.from_df(pd.DataFrame(events)).write_csv(str(folder / "events.csv"))
