"""Suggesting on a live site, where members and items move on between one fit and the next."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, islice, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.folksonomy import tag_key
from seeding.matrices import count_pairs, starts_of
from seeding.progress import Progress, part_of, silent
from seeding.recommend.base import Fitted, Recommender
from seeding.recommend.methods import METHODS
from seeding.recommend.posts import Posts, posts_of
from seeding.recommend.queries import UNKNOWN, Queries

DEFAULTS = ("act-r", "mp-ur", "mp-r")  # the first that the data can serve
COMPLETER = "sum-plus"  # brings the typed tags to a method that ignores them
SPARE_TAGS = 200  # places in the vocabulary, which each query fills with its own new tags
FEWEST_FOLLOWED = 3  # with fewer, a social method would list one person's tags to another
LAST_TYPED = 5  # that a method is given: each costs a pass over the posts that carry it
_FUSED = 50  # of each ranking
# Reciprocal rank fusion (Cormack, Clarke and Büttcher 2009). Their constant of 60 suits long
# lists; among five suggestions it would bury a first choice that the other ranking lacks.
_FUSION_CONSTANT = 2


@dataclass(frozen=True)
class Moment:
    """A member about to tag an item. Tags are named by key."""

    member: str
    item: str
    time: int
    item_tags: Mapping[str, int] = field(default_factory=dict)
    typed: Sequence[str] = ()
    # What the member has done since the fit: (item, key, time), oldest first, and (item, key).
    added: Sequence[tuple[str, str, int]] = ()
    removed: Collection[tuple[str, str]] = ()


class Suggestion(NamedTuple):
    key: str
    # "method", "typed" if only the typed tags led to it, or "filler"; in fields, also "item" for
    # one that the item carries, and "starter".
    basis: str


def default_method(posts: Posts) -> str:
    return next(name for name in DEFAULTS if not METHODS[name].objection(posts))


def live_posts(corpus: Corpus) -> Posts:
    posts = posts_of(corpus)
    follows = posts.follows
    if follows is not None:
        taggers = np.diff(posts.member_starts) > 0
        enough = follows @ taggers >= FEWEST_FOLLOWED
        follows = sparse.csr_array(follows.multiply(enough[:, None]))
        follows.eliminate_zeros()
    return replace(posts, tags=[*posts.tags, *[""] * SPARE_TAGS], follows=follows)


def fit_all(posts: Posts, names: Sequence[str], progress: Progress = silent) -> dict[str, Fitted]:
    names = list(dict.fromkeys([*names, COMPLETER]))
    steps = [part_of(progress, n / len(names), (n + 1) / len(names)) for n in range(len(names))]
    return {
        name: METHODS[name].fit(posts, progress=step).fitted
        for name, step in zip(names, steps, strict=True)
    }


class Suggester:
    """It keeps nothing from one moment to the next, so no member's tags reach another's query."""

    def __init__(self, posts: Posts, fitted: Mapping[str, Fitted]) -> None:
        self.posts = posts
        self.methods: dict[str, Recommender] = {n: METHODS[n](posts, f) for n, f in fitted.items()}
        self.keys = [tag_key(tag) for tag in posts.tags if tag]
        self.tags, self._items, self._members = (
            {name: place for place, name in enumerate(names)}
            for names in (self.keys, posts.items, posts.members)
        )
        users = np.bincount(posts.member_tags.indices, minlength=len(posts.tags))
        self._shared = users > 1 if posts.members else posts.tag_posts > 0
        self._popular = np.argsort(-posts.tag_posts, kind="stable")
        self._timed = bool(posts.time.any())

    def warm_up(self) -> None:
        """Methods build their tables when first asked, which no member should wait for."""
        tag = self.keys[self._popular[0]]
        member = self.posts.members[0] if self.posts.members else ""
        moment = Moment(member, self.posts.items[0], int(self.posts.time.max()), {tag: 1}, [tag])
        for name in self.methods:
            next(self.ranked(name, moment), None)

    def ranked(self, name: str, moment: Moment) -> Iterator[Suggestion]:
        """Best first. The item's tags and then the commonest follow the method's own, so that
        every method fills the same number of places."""
        queries, new_keys = self._query(moment)
        method = self.methods[name]
        allowed = self._allowed(queries)

        scores = method.scores(queries)
        own = _best_first(scores, allowed)
        fused: list[int] = []
        only_typed: list[int] = []
        if queries.typed.nnz and not method.completes:
            completed = _best_first(self.methods[COMPLETER].scores(queries), allowed)
            following = list(islice(completed, _FUSED))
            fused = _fused(list(islice(own, _FUSED)), following)
            only_typed = np.setdiff1d(following, scores.indices, assume_unique=True).tolist()
        on_item = _best_first(queries.item_tags, allowed)
        fillers = chain(on_item, (tag for tag in self._popular if allowed[tag]))
        seen = set(moment.typed)
        for basis, tags in (("method", chain(fused, own)), ("filler", fillers)):
            for tag in tags:
                key = self.keys[tag] if tag < len(self.keys) else new_keys[tag - len(self.keys)]
                if key not in seen:
                    seen.add(key)
                    yield Suggestion(key, "typed" if tag in only_typed else basis)

    def allowed(self, moment: Moment) -> NDArray[np.bool_]:
        """By tag, whether it may be suggested."""
        return self._allowed(self._query(moment)[0])

    def is_shared(self, key: str) -> bool:
        return key in self.tags and bool(self._shared[self.tags[key]])

    def _allowed(self, queries: Queries) -> NDArray[np.bool_]:
        """A tag that only one other member uses is theirs, and left out unless on the item."""
        allowed = self._shared.copy()
        allowed[queries.history.tag] = allowed[queries.item_tags.indices] = True
        allowed[queries.typed.indices] = False
        return allowed

    def _query(self, moment: Moment) -> tuple[Queries, list[str]]:
        """Also the keys that took the spare places, in order."""
        on_item = _places(moment.item_tags, self.tags)
        unknown = compress(moment.item_tags, (on_item == UNKNOWN).tolist())
        wanted = chain((key for _, key, _ in reversed(moment.added)), unknown)
        new_keys = list(dict.fromkeys(key for key in wanted if key not in self.tags))[:SPARE_TAGS]
        spare = {key: place for place, key in enumerate(new_keys, len(self.keys))}
        if spare:
            on_item = np.maximum(on_item, _places(moment.item_tags, spare))
        typed = {key: n for n, key in enumerate(moment.typed[-LAST_TYPED:], 1)}

        def row(values: Mapping[str, int], tags: NDArray[np.int32]) -> sparse.csr_array:
            known, weights = tags != UNKNOWN, np.array(list(values.values()), float)
            shape = 1, len(self.posts.tags)
            return count_pairs(np.zeros_like(tags[known]), tags[known], shape, weights[known])

        history = self._history(moment, spare)
        queries = Queries(
            member=np.array([self._members.get(moment.member, UNKNOWN)], np.int32),
            item=np.array([self._items.get(moment.item, UNKNOWN)], np.int32),
            # Another site's clock may run ahead of ours.
            time=np.array([history.time.max(initial=moment.time) * self._timed], np.int64),
            history=history,
            history_starts=np.array([0, len(history)]),
            item_tags=row(moment.item_tags, on_item),
            typed=row(typed, _places(typed, self.tags)),
        )
        return queries, new_keys

    def _history(self, moment: Moment, spare: Mapping[str, int]) -> Posts:
        """The member's posts as they stand now, without the one that is being written."""
        posts, member = self.posts, self._members.get(moment.member, UNKNOWN)
        first, last = posts.member_starts[member : member + 2] if member != UNKNOWN else (0, 0)
        entries = slice(posts.starts[first], posts.starts[last])
        post = posts.post[entries]
        rows = np.column_stack([posts.item[post], posts.tag[entries], posts.time[post]])

        unseen: dict[str, int] = {}

        def code(item: str, key: str) -> tuple[int, int]:
            if (place := self._items.get(item)) is None:
                place = unseen.setdefault(item, len(posts.items) + len(unseen))
            return place, self.tags.get(key, spare.get(key, UNKNOWN))

        added = [(*code(item, key), time * self._timed) for item, key, time in moment.added]
        # What is added leaves the fitted rows too, in case the fit already had it.
        gone = [*(code(*pair) for pair in moment.removed), *(row[:2] for row in added)]
        width = len(posts.tags) + 1
        stale = np.isin(rows[:, 0] * width + rows[:, 1], [item * width + tag for item, tag in gone])
        rows = np.concatenate([rows.compress(~stale, 0), np.array(added, np.int64).reshape(-1, 3)])
        kept = (rows[:, 0] != code(moment.item, "")[0]) & (rows[:, 1] != UNKNOWN)
        return self._gathered(member, rows.compress(kept, 0))

    def _gathered(self, member: int, rows: NDArray[np.int64]) -> Posts:
        """From rows of item, tag and time. As in `posts_of`, a post has its last row's time."""
        items, sizes = np.unique(rows[:, 0], return_counts=True)
        by_post, starts = np.argsort(rows[:, 0], kind="stable"), starts_of(sizes)
        last = by_post[starts[1:] - 1]
        by_item = replace(
            self.posts,
            member=np.full(len(items), member, np.int32),
            item=np.where(items < len(self.posts.items), items, UNKNOWN).astype(np.int32),
            time=rows[last, 2],
            starts=starts,
            tag=rows[by_post, 1].astype(np.int32),
        )
        return by_item.select(np.lexsort((last, by_item.time)))


def _places(keys: Iterable[str], places: Mapping[str, int]) -> NDArray[np.int32]:
    return np.fromiter(map(places.get, keys, repeat(UNKNOWN)), np.int32)


def _best_first(scores: sparse.csr_array, allowed: NDArray[np.bool_]) -> Iterator[int]:
    """Ties go to the earlier tag. The tail, which few callers reach, is sorted only then."""
    kept = allowed[scores.indices]
    tags, costs = scores.indices[kept], -scores.data[kept]
    head = costs <= (np.partition(costs, _FUSED)[_FUSED] if len(costs) > _FUSED else np.inf)
    for part in (head, ~head):
        yield from tags[part][np.lexsort((tags[part], costs[part]))].tolist()


def _fused(*rankings: list[int]) -> list[int]:
    """Ties go to the earlier ranking."""
    scores: dict[int, float] = {}
    for ranking in rankings:
        for rank, tag in enumerate(ranking, 1):
            scores[tag] = scores.get(tag, 0) + 1 / (_FUSION_CONSTANT + rank)
    return sorted(scores, key=lambda tag: -scores[tag])
