"""Seed tags and tasks: a snapshot's rankings, less what the community has done since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from experiment.api import schemas
from experiment.api.estimates import snapshots_for
from experiment.api.models import Key
from experiment.community.models import Application
from experiment.community.rulings import Rulings, rulings_of
from experiment.studies.seed_sets import kept_candidates
from seeding import strategies
from seeding.candidates import Candidates
from seeding.dealing.adaptive import Prospect, outlook
from seeding.errors import InputError
from seeding.folksonomy import tag_key
from seeding.protocol import Protocol
from seeding.shortfalls import shortfalls
from seeding.strategies import ADAPTIVE, PERSONALIZED, STRATEGY_LABELS, personalized

_PROTOCOL = Protocol()
_TAGS_AT_ONCE = 25


@dataclass(frozen=True)
class _Ranking:
    picks: list[strategies.Pick]
    prospects: dict[int, Prospect]
    notes: list[str]


# By strategy, for as long as the candidates themselves are kept.
_rankings: WeakKeyDictionary[Candidates, dict[str, _Ranking]] = WeakKeyDictionary()


def seed_tags(key: Key, wanted: schemas.SeedTagsWanted) -> schemas.SeedTags:
    if wanted.strategy == PERSONALIZED and not wanted.member:
        raise InputError("Personalized needs `member`, the id of someone on your site.")
    tags, about = _suggest(key, wanted.strategy, wanted.member)
    return schemas.SeedTags(tags=list(islice(tags, wanted.top)), **about)


def tasks(key: Key, wanted: schemas.TasksWanted) -> schemas.Tasks:
    tags, about = _suggest(key, wanted.strategy, wanted.member, wanted.skip)
    seed_set = list(islice(tags, _PROTOCOL.tags_per_participant))
    # In an order of the member's own, as in a study, or everyone would work on the same tag.
    seed_set.sort(key=lambda one: Random(f"{wanted.member}/{one.tag}").random())
    return schemas.Tasks(tasks=seed_set[: wanted.count], **about)


def _suggest(
    key: Key, strategy: str, member: str, skip: Sequence[str] = ()
) -> tuple[Iterator[schemas.SeedTag], dict[str, Any]]:
    corpus, genome = snapshots_for(key)
    candidates = kept_candidates(corpus, genome, _PROTOCOL)
    ranking, rulings = _ranking(candidates, strategy), rulings_of(key.dataset_id)
    picks, notes = ranking.picks, ranking.notes
    if strategy == PERSONALIZED:
        if len(own := _own_tags(key.dataset_id, rulings, candidates, member)):
            (picks,) = personalized.rank_for_each(candidates, [own], len(candidates.tags))
        else:
            notes = [*notes, "This member has no known tags, so the ranking is Hybrid's."]
    unwanted = {*rulings.gone, *(rulings.kept(tag_key(tag)) for tag in skip)}
    picks = [pick for pick in picks if candidates.folksonomy.keys[pick.tag] not in unwanted]
    about = {
        "strategy": strategy,
        "snapshot_at": corpus.created_at,
        "provenance": candidates.caveats,
        "notes": notes,
    }
    return _with_items(key.dataset_id, rulings, candidates, picks, ranking.prospects), about


def _ranking(candidates: Candidates, strategy: str) -> _Ranking:
    known = _rankings.setdefault(candidates, {})
    if strategy not in known:
        picks = strategies.rank_for_all(candidates, strategy, seed=0)
        known[strategy] = _Ranking(
            picks,
            strategies.prospects(candidates, strategy) if strategy in ADAPTIVE else {},
            shortfalls(candidates, {STRATEGY_LABELS[strategy]: picks}),
        )
    return known[strategy]


def _own_tags(dataset: int, rulings: Rulings, candidates: Candidates, member: str) -> np.ndarray:
    (frozen,) = personalized.member_histories(candidates, [member])
    live = Application.objects.filter(dataset=dataset, member=member).values_list("key", flat=True)
    since = candidates.folksonomy.tag_positions(rulings.shown(live))
    return np.union1d(frozen, since[since >= 0])


def _with_items(
    dataset: int,
    rulings: Rulings,
    candidates: Candidates,
    picks: list[strategies.Pick],
    prospects: dict[int, Prospect],
) -> Iterator[schemas.SeedTag]:
    """Those of the picks that some item still lacks."""
    folksonomy, titles = candidates.folksonomy, candidates.corpus.items["title"]
    for start in range(0, len(picks), _TAGS_AT_ONCE):
        some = {folksonomy.keys[pick.tag]: pick for pick in picks[start : start + _TAGS_AT_ONCE]}
        keys = [one for key in some for one in rulings.keys_of(key)]
        live = Application.objects.filter(dataset=dataset, key__in=keys).values_list("key", "item")
        # What is weeded is no more to be offered than what is applied.
        applied = {(rulings.kept(key), item) for key, item in live}
        applied.update(product(some, rulings.items))
        for key, (tag, score, filled) in some.items():
            offers = candidates.offers(tag)
            lacking = [item for item in offers if (key, item) not in applied]
            if prospects:
                left = [entry for entry in prospects[tag].items if (key, entry[0]) not in applied]
                lacking = outlook(replace(prospects[tag], items=left), {}, {}, _PROTOCOL).items
            if items := [
                schemas.Offer(item=item, title=titles[item], relevance=round(offers[item], 3))
                for item in lacking[: _PROTOCOL.items_per_page]
            ]:
                yield schemas.SeedTag(
                    tag=folksonomy.tags[tag], score=score, filled=filled, items=items
                )
