"""Simulated participants, who meet the real recycling rules. The model is in docs/method.md."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from scipy.special import expit, logit

from seeding import recycling
from seeding.candidates import Candidates

# The share of MovieLens survey answers that said a tag fits, at the middle of each score band.
_RELEVANCE = (0.1, 0.3, 0.525, 0.725, 0.85, 0.95)
_SAYS_IT_FITS = (0.07, 0.20, 0.43, 0.57, 0.76, 0.91)
# Assumed, not measured: how much people differ, in log odds, and the chance of knowing the
# least and the most popular item.
_GENEROSITY_SPREAD = 0.7
_KNOWS = (0.3, 0.9)


@dataclass(frozen=True)
class Page:
    position: int
    planned: str
    tag: str
    shown: list[str]
    chosen: list[str]


def simulate_arm(
    candidates: Candidates, rankings: Iterable[Sequence[str]], rng: Random
) -> Iterator[list[Page]]:
    """The pages of one participant after another, each given their ranking of tags."""
    protocol, folksonomy = candidates.protocol, candidates.folksonomy
    tag_at = {tag: place for place, tag in enumerate(folksonomy.tags)}
    fame = candidates.corpus.items["popularity"].rank(pct=True).to_numpy()
    knows = dict(zip(folksonomy.items, np.interp(fame, (0, 1), _KNOWS).tolist(), strict=True))
    applied: defaultdict[str, Counter[str]] = defaultdict(Counter)

    @cache
    def log_odds(tag: str) -> dict[str, float]:
        offers = candidates.offers(tag_at[tag])
        fits = np.interp(list(offers.values()), _RELEVANCE, _SAYS_IT_FITS)
        return dict(zip(offers, logit(fits).tolist(), strict=True))

    @cache
    def stock_of(tag: str) -> recycling.Stock:
        return recycling.Stock(list(log_odds(tag)), applied[tag])

    for ranking in rankings:
        generosity = rng.gauss(0, _GENEROSITY_SPREAD)
        reserves = iter(ranking[protocol.tags_per_participant :])
        pages = []
        for position, planned in enumerate(recycling.plan_pages(ranking, protocol, rng), 1):
            if dealt := recycling.deal(planned, reserves, stock_of, protocol):
                tag, shown = dealt
                chosen = [
                    item
                    for item in shown
                    if rng.random() < knows[item] * expit(log_odds(tag)[item] + generosity)
                ]
                applied[tag].update(chosen)
                pages.append(Page(position, planned, tag, shown, chosen))
        yield pages
