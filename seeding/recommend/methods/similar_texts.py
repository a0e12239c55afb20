"""Finding the tagged items whose text is most like a given one, as Lucene 4's more-like-this."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from seeding.matrices import Row, count_pairs, leading, packed, rows_at, unpacked
from seeding.recommend.base import Fitted
from seeding.recommend.posts import Posts

FEWEST_TEXTS = 5  # that a word must occur in
QUERY_WORDS = 25
MATCHES = 50

_HASHTAG = re.compile(r"[#\uff03]\S+")
_WORD = re.compile(r"\b\w{1,30}\b")
_RETWEET = re.compile(r"\bRT @")


def words_of(text: str) -> Counter[str]:
    """Hashtags are no part of the text: they are the answer."""
    return Counter(_WORD.findall(_HASHTAG.sub(" ", text).casefold()))


def retweets(posts: Posts) -> NDArray[np.bool_]:
    """By post. They repeat another's text and hashtags, so nothing should be tested on them."""
    if posts.texts is None:
        return np.zeros(len(posts), np.bool_)
    return np.array([_RETWEET.search(posts.texts[item]) for item in posts.item], np.bool_)


def index_texts(posts: Posts) -> Fitted:
    """Only the items with a post are indexed, so held-out text does not even sway the weights."""
    assert posts.texts is not None
    tagged = np.unique(posts.item)
    numbers: dict[str, int] = {}
    word: list[int] = []
    times: list[int] = []
    sizes = []
    for item in tagged:
        counts = words_of(posts.texts[item])
        word.extend(numbers.setdefault(text, len(numbers)) for text in counts)
        times.extend(counts.values())
        sizes.append(len(counts))
    shape = len(numbers), len(posts.items)
    found = count_pairs(
        np.array(word, np.int32), np.repeat(tagged, sizes), shape, np.array(times, np.float64)
    )
    found.data = np.sqrt(found.data / found.sum(axis=0)[found.indices])
    spread = np.diff(found.indptr)
    words = sorted(text for text, number in numbers.items() if spread[number] >= FEWEST_TEXTS)
    kept = np.array([numbers[text] for text in words], np.intp)
    retweeted_at = np.full(len(posts.items), np.iinfo(np.int64).min)
    copied = retweets(posts)
    retweeted_at[posts.item[copied]] = posts.time[copied]
    return {
        "words": np.array(words, np.str_),
        "idf": 1 + np.log(len(tagged) / (spread[kept] + 1)),
        "retweeted_at": retweeted_at,
        **packed("found", found[kept]),
    }


class TextIndex:
    def __init__(self, fitted: Fitted) -> None:
        self._numbers = {word: number for number, word in enumerate(fitted["words"].tolist())}
        self._idf = fitted["idf"]
        self._retweeted_at = fitted["retweeted_at"]
        self._found = unpacked("found", fitted)  # by word and item: sqrt(occurrences / length)

    def like(self, text: str, now: int) -> Row:
        """Items and their scores, best first. A retweet matches nothing, and one made since `now`
        is never a match, for it may be a copy of this very text."""
        counts = {self._numbers[w]: n for w, n in words_of(text).items() if w in self._numbers}
        if not counts or _RETWEET.search(text):
            return np.empty(0, np.intp), np.empty(0)
        words = np.array(list(counts))
        words = words[leading(self._idf[words] * list(counts.values()), words, QUERY_WORDS)]
        weights = self._idf[words] ** 2
        found = rows_at(self._found, words)
        overlap = np.bincount(found.indices, minlength=found.shape[1])
        scores = overlap / len(words) * (weights @ found) / np.sqrt(weights.sum())
        items = np.flatnonzero((overlap > 0) & (self._retweeted_at < now))
        items = items[leading(scores[items], items, MATCHES)]
        return items, scores[items]
