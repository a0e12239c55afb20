"""The ways of choosing seed tags (Kumar et al., section 5.2), each in the module of its name.

A strategy ranks more tags than a study needs. The first are the seed set, and the rest replace
those that run out of items. A module is loaded only to rank, so this list needs no NumPy.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from seeding.errors import InputError

if TYPE_CHECKING:
    from seeding.candidates import Candidates
    from seeding.dealing.adaptive import Prospect


class Strategy(NamedTuple):
    name: str
    label: str
    summary: str  # for researchers; "{noun}" stands for the data set's word for an item
    in_paper: bool = False
    adapts: bool = False  # chooses each page from the answers so far, starting from `prospects`


# Tables and charts follow this order, and take their colours from it.
_LISTED = (
    Strategy(
        "baseline",
        "Baseline",
        "A random draw from the tags that are neither the most used nor obscure.",
        in_paper=True,
    ),
    Strategy(
        "opportunity-gap",
        "Opportunity Gap",
        "Tags that people seek far more than they are shown: rated demand over supply.",
        in_paper=True,
    ),
    Strategy(
        "potential",
        "Potential",
        "Tags whose applications say least about where they belong: H(ideal | current), in bits.",
        in_paper=True,
    ),
    Strategy("hybrid", "Hybrid", "Opportunity Gap multiplied by Potential.", in_paper=True),
    Strategy(
        "personalized",
        "Personalized",
        "For each person, the tags most like their own, in order of Hybrid.",
        in_paper=True,
    ),
    Strategy(
        "adaptive",
        "Adaptive",
        "Chooses each page's tag and {noun}s for their expected gain, in bits a page, given the "
        "arm's answers so far. This is where it starts.",
        adapts=True,
    ),
    Strategy(
        "adaptive-tags",
        "Adaptive tags",
        "Chooses each page's tag as Adaptive does, and shows the usual {noun}s. "
        "This is where it starts.",
        adapts=True,
    ),
)
STRATEGIES = {strategy.name: strategy for strategy in _LISTED}
STRATEGY_LABELS = {strategy.name: strategy.label for strategy in _LISTED}
PAPER_STRATEGIES = tuple(strategy.name for strategy in _LISTED if strategy.in_paper)
ADAPTIVE = tuple(strategy.name for strategy in _LISTED if strategy.adapts)
PERSONALIZED = "personalized"


class Pick(NamedTuple):
    tag: int  # a position in `folksonomy.tags`
    score: float
    filled: bool = False  # taken from outside the strategy's rule, which gave too few


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise InputError(f"There is no strategy {name!r}. Choose from: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]


def rank_for_all(candidates: "Candidates", strategy: str, seed: int) -> list[Pick]:
    """The ranking that everyone in a condition shares."""
    return _module(strategy).rank(candidates, seed)


def prospects(
    candidates: "Candidates", strategy: str, length: int | None = None
) -> "dict[int, Prospect]":
    """What an adaptive strategy starts from, by tag position. Other strategies have none.

    `length` limits each tag's items. A first page needs only the shortlist.
    """
    return _module(strategy).prospects(candidates, length) if strategy in ADAPTIVE else {}


def _module(strategy: str) -> ModuleType:
    return import_module(f"{__name__}.{strategy_named(strategy).name.replace('-', '_')}")
