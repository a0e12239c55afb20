"""Simulated participants, who meet the real recycling rules. See docs/method/simulation.md."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from math import exp
from random import Random
from typing import NamedTuple

import numpy as np

from seeding.candidates import Candidates
from seeding.dealing import adaptive, recycling
from seeding.strategies import prospects

# The share of MovieLens survey answers that said a tag fits, at the middle of each score band.
_RELEVANCE = (0.1, 0.3, 0.525, 0.725, 0.85, 0.95)
_SAYS_IT_FITS = (0.07, 0.20, 0.43, 0.57, 0.76, 0.91)
# Assumed, not measured: how much people differ, in log odds, and the chance of knowing the
# least and the most popular item.
_GENEROSITY_SPREAD = 0.7
_KNOWS = (0.3, 0.9)


class Page(NamedTuple):
    position: int
    planned: str
    tag: str
    shown: list[str]
    chosen: list[str]


class _Crowd:
    """How people answer. Only ticks leave this class, so no strategy sees its draws."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        folksonomy = candidates.folksonomy
        self.tag_at = {tag: place for place, tag in enumerate(folksonomy.tags)}
        fame = candidates.corpus.items["popularity"].rank(pct=True).to_numpy()
        knows = np.interp(fame, (0, 1), _KNOWS).tolist()
        self.knows = dict(zip(folksonomy.items, knows, strict=True))
        self.odds_against = cache(self._odds_against)
        self.items = cache(lambda tag: list(self.odds_against(tag)))
        self.prospects = cache(partial(prospects, candidates))

    def _odds_against(self, tag: str) -> dict[str, float]:
        offers = self.candidates.offers(self.tag_at[tag])
        fits = np.interp(list(offers.values()), _RELEVANCE, _SAYS_IT_FITS)
        return dict(zip(offers, (1 / fits - 1).tolist(), strict=True))

    def person(self, rng: Random) -> Callable[[str, list[str]], list[str]]:
        """Someone new, as a function from a page's tag and items to their ticks."""
        reluctance, knows, draw = exp(-rng.gauss(0, _GENEROSITY_SPREAD)), self.knows, rng.random

        def ticks(tag: str, shown: list[str]) -> list[str]:
            against = self.odds_against(tag)
            return [
                item for item in shown if draw() * (1 + against[item] * reluctance) < knows[item]
            ]

        return ticks


# Many runs share one data set.
_crowd_for = lru_cache(maxsize=1)(_Crowd)


def simulate_arm(
    candidates: Candidates, rankings: Iterable[Sequence[str]], rng: Random
) -> Iterator[list[Page]]:
    """The pages of one participant after another, each given their ranking of tags."""
    protocol, crowd = candidates.protocol, _crowd_for(candidates)
    applied: defaultdict[str, Counter[str]] = defaultdict(Counter)
    stock_of = cache(lambda tag: recycling.Stock(crowd.items(tag), applied[tag]))
    for ranking in rankings:
        ticks = crowd.person(rng)
        reserves = islice(ranking, protocol.tags_per_participant, None)
        pages = []
        for position, planned in enumerate(recycling.plan_pages(ranking, protocol, rng), 1):
            if dealt := recycling.deal(planned, reserves, stock_of, protocol):
                tag, shown = dealt
                applied[tag].update(chosen := ticks(tag, shown))
                pages.append(Page(position, planned, tag, shown, chosen))
        yield pages


def simulate_adaptive_arm(
    candidates: Candidates, strategy: str, people: int, rng: Random
) -> Iterator[list[Page]]:
    protocol, crowd = candidates.protocol, _crowd_for(candidates)
    starts = {candidates.folksonomy.tags[at]: one for at, one in crowd.prospects(strategy).items()}
    applied: defaultdict[str, Counter[str]] = defaultdict(Counter)
    added: Counter[str] = Counter()

    def outlook(tag: str) -> adaptive.Outlook:
        return adaptive.outlook(starts[tag], applied[tag], added, protocol)

    # As in a live study, a tag's promise is renewed when it is applied.
    promise = {tag: outlook(tag).promise for tag in starts}
    length = min(protocol.tags_per_participant, len(starts))
    for _ in range(people):
        ticks, pages = crowd.person(rng), []
        unseen = sorted(promise, key=promise.__getitem__, reverse=True)[:length]
        for position in range(1, len(unseen) + 1):
            unseen.remove(tag := adaptive.pick(unseen, length - position + 1, rng))
            shown = recycling.offer(recycling.Stock(outlook(tag).items, applied[tag]), protocol)
            if chosen := ticks(tag, shown):
                applied[tag].update(chosen)
                added.update(chosen)
                promise[tag] = (now := outlook(tag)).promise
                if not now.items:
                    del promise[tag]
            pages.append(Page(position, tag, tag, shown, chosen))
        yield pages
