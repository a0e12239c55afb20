"""Choosing candidates and describing them. No feature is made from an id or a place in a post,
which in many files follows the tags' ids."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from seeding.matrices import starts_of
from seeding.recommend.methods.activation import base_level
from seeding.recommend.methods.learned.candidates import Candidates
from seeding.recommend.methods.learned.cells import (
    Cells,
    Indices,
    Values,
    among,
    cells_of,
    rows_of,
    sums,
)
from seeding.recommend.methods.learned.crowd import Crowd
from seeding.recommend.methods.learned.trees import Table
from seeding.recommend.queries import Queries

REMEMBERED = 1000  # the member's posts that count at all
RECENT = 100  # the member's posts that are compared with the item
OWN, ITEMS, RELATED = 70, 50, 20  # candidates from the member, the item, and each other source
NEVER = 1e10  # posts or seconds since a use that did not happen
BATCH = 128  # queries at once

Feature = tuple[str, Values]


class Evidence:
    """For a few queries at once: it holds dense tables of queries by tags."""

    def __init__(self, crowd: Crowd, queries: Queries) -> None:
        queries = _with_latest_posts(queries)
        if not crowd.timed:
            # A live query has a time, but trees that never saw one would misread every age.
            queries = replace(queries, time=np.zeros_like(queries.time))
        self.crowd, self.queries = crowd, queries
        history, query = queries.history, queries.history_query
        # Both by post of the history. The latest is 1 post ago.
        self.posts_ago = queries.posts_ago.astype(np.float64)
        self.seconds_ago = np.maximum(queries.time[query] - history.time, 0) + 1.0
        self.recent = np.flatnonzero(self.posts_ago <= RECENT)
        self.uses = Cells(query[history.post], history.tag, np.ones(len(history.tag)))

        self.on_item = cells_of(queries.item_tags)
        self.typed = cells_of(queries.typed)
        self.profile = crowd.profiles(self.on_item)
        self.dense_profile = self.profile.dense(queries.shape)
        self.likeness = self._likeness(self.dense_profile, crowd.item_profiles)
        self.fresh = self._by_post(1 / self.posts_ago).merged().shares()

        self.on_like_items = self.profile.shares().times(crowd.on_like_items).merged()
        self.near_own = self.fresh.strongest(10).times(crowd.on_like_items).merged()
        typed = self.typed.holding(np.ones(len(self.typed.row)))
        self.with_typed = typed.shares().times(crowd.in_same_posts).merged()
        popular = np.tile(crowd.popular, len(queries))
        everyone = np.repeat(np.arange(len(queries)), len(crowd.popular))
        sources = [
            self._by_post(self.posts_ago**-0.5 + self.likeness).merged().strongest(OWN),
            self.on_item.strongest(ITEMS),
            self.on_like_items.strongest(RELATED),
            self.near_own.strongest(RELATED // 2),
            self.with_typed.strongest(RELATED),
            Cells(everyone, popular, np.ones(len(popular))),
        ]
        self.candidates = Candidates(queries.shape, sources, barred=self.typed)

    @cached_property
    def guess(self) -> Values:
        """A fixed blend, above 0 and up to 1. It ranks alone where there is too little to learn."""
        total, members = self.candidates.total, self.crowd.tag_members
        own = total(self.fresh) + total(self._by_post(self.likeness**2).shares())
        related = total(self.on_like_items.shares()) + total(self.near_own.shares()) / 4
        popular = (members[self.candidates.tag] + 1) / (members.max(initial=0) + 1)
        blend = own + 1.5 * total(self.on_item.shares()) + related / 2 + total(self.with_typed)
        return self.candidates.relative(blend + popular / 100)

    def table(self) -> Table:
        return np.array(list(self.features().values()), np.float32).T

    def features(self) -> dict[str, Values]:
        groups = self._habit(), self._fit(), self._manner(), self._item(), self._tag()
        return {"guess": self.guess} | {name: values for group in groups for name, values in group}

    def _habit(self) -> Iterator[Feature]:
        """How often and how lately the member used the tag."""
        pairs, history = self.candidates, self.queries.history
        posts = np.diff(self.queries.history_starts)[pairs.query]
        uses = pairs.total(self.uses)
        yield "member's posts", posts.astype(float)
        yield "uses", uses
        yield "share of posts", uses / (posts + 1)
        yield "activation by posts", pairs.total(self.fresh)
        yield "share of last few", pairs.total(self._by_post(0.6**self.posts_ago))
        activation = pairs.total(cells_of(base_level(self.queries)))
        yield "activation", activation
        yield "relative activation", pairs.relative(activation)
        yield "posts since use", pairs.lowest(self._by_post(self.posts_ago), NEVER)
        yield "seconds since use", pairs.lowest(self._by_post(self.seconds_ago), NEVER)
        yield "share since first use", uses / (pairs.highest(self._by_post(self.posts_ago)) + 1)
        yield "pause", self._of_last_post(self.seconds_ago)
        yield "size of last post", self._of_last_post(history.sizes)

    def _fit(self) -> Iterator[Feature]:
        """Whether the member used the tag on items like this one, or beside what is typed."""
        pairs, crowd, queries = self.candidates, self.crowd, self.queries
        yield "likest item", pairs.highest(self._by_post(self.likeness))
        yield "share of like items", self._share_of_posts(self.likeness**3, 0.01)
        yield (
            "share of like, late items",
            self._share_of_posts(self.likeness / self.posts_ago, 0.02),
        )
        yield "likeness of last item", self._of_last_post(self.likeness)
        taggers = rows_of(crowd.taggers, queries.item)
        dense = taggers.dense((len(queries), crowd.taggers.shape[1]))
        shared = self._likeness(dense, crowd.taggers)
        yield "share of items with its taggers", self._share_of_posts(shared**2, 0.01)
        typed = self.typed.dense(queries.shape)[self.uses.row, self.uses.column] > 0
        matches = sums(queries.history.post, typed, len(queries.history))
        yield "typed", np.diff(queries.typed.indptr)[pairs.query].astype(float)
        yield "share of posts with typed", self._share_of_posts(matches**2 / self.posts_ago, 0.02)
        yield "goes with typed", pairs.total(self.with_typed)

    def _manner(self) -> Iterator[Feature]:
        """Whether the member repeats themselves, and takes up the tags that others gave an item."""
        pairs, crowd, queries = self.candidates, self.crowd, self.queries
        history, width = queries.history, queries.shape[1]
        uses = self._by_post(self.posts_ago**-0.5)
        volume = uses.totals(len(queries))[pairs.query]

        def rate(some: Cells) -> Values:
            return (some.totals(len(queries))[pairs.query] + 0.2) / (volume + 0.5)

        _, firsts = np.unique(uses.row * width + uses.column, return_index=True)
        yield "invents", rate(uses.only(firsts))
        commonness = uses.holding(uses.value * np.log1p(crowd.tag_members[uses.column]))
        usual = commonness.totals(len(queries))[pairs.query] / (volume + 0.001)
        yield "commoner than usual", np.log1p(crowd.tag_members[pairs.tag]) - usual

        # The tags of each recent post's item, less the member's own.
        query, item = queries.history_query[self.recent], history.item[self.recent]
        there = rows_of(crowd.posts.item_tags, item)
        post, lately = self.recent[there.row], self.posts_ago[history.post] <= RECENT
        own = np.sort((history.post * width + history.tag)[lately])
        used = among(post * width + there.column, own)
        counted = used & crowd.has_post(queries.member[query], item)[there.row]
        weight = (there.value > counted) * self.posts_ago[post] ** -0.5
        offered = Cells(query[there.row], there.column, weight)
        offers, takes = pairs.total(offered), pairs.total(offered.only(used))
        yield "copies", rate(offered.only(used))
        yield "passed over", offers - takes
        yield "taken up", (takes + 0.1) / (offers + 0.5)
        yield "used unprompted", pairs.total(uses.only(lately)) - takes

    def _item(self) -> Iterator[Feature]:
        """What others put on the item, and on items like it."""
        pairs, crowd, queries = self.candidates, self.crowd, self.queries
        posts, count = crowd.posts, pairs.total(self.on_item)
        yield "item's applications", self.on_item.totals(len(queries))[pairs.query]
        yield "on item", count
        yield "share of item", pairs.total(self.on_item.shares())
        yield "relative on item", pairs.relative(count)
        yield "on like items", pairs.total(self.on_like_items)
        yield "associated", pairs.total(self.profile.shares().times(crowd.in_same_posts))
        usual = rows_of(crowd.tag_profiles, pairs.tag)
        overlap = usual.value * self.dense_profile[pairs.query[usual.row], usual.column]
        yield "like the tag's items", sums(usual.row, overlap, len(pairs))

        theirs = rows_of(crowd.latest_posts, queries.item)
        tastes = rows_of(crowd.member_profiles, posts.member[theirs.column])
        mine = crowd.profiles(self.fresh).dense(queries.shape)
        overlap = tastes.value * mine[theirs.row[tastes.row], tastes.column]
        kinship = sums(tastes.row, overlap, len(theirs.row))
        yield (
            "from like members",
            pairs.total(theirs.holding(kinship + 0.02).shares().times(posts.post_tags)),
        )
        age = queries.time[theirs.row] - posts.time[theirs.column]
        lately = theirs.holding((age >= 0) * (np.abs(age) + 86400.0) ** -0.3)
        yield "lately on item", pairs.total(lately.shares().times(posts.post_tags))
        voices = theirs.shares().value[tastes.row] * tastes.value
        yield (
            "usual for its taggers",
            pairs.total(Cells(theirs.row[tastes.row], tastes.column, voices)),
        )

    def _tag(self) -> Iterator[Feature]:
        pairs, crowd = self.candidates, self.crowd
        uses, members = crowd.posts.tag_posts[pairs.tag] + 1.0, crowd.tag_members[pairs.tag] + 1.0
        yield "tag's members", members
        yield "uses per member", uses / members
        yield "uses per item", uses / (crowd.tag_items[pairs.tag] + 1)
        yield "near member's tags", pairs.total(self.near_own)

    def _by_post(self, weights: Values) -> Cells:
        """The member's uses of tags, each with its post's weight."""
        return self.uses.holding(weights[self.queries.history.post])

    def _share_of_posts(self, weights: Values, doubt: float) -> Values:
        whole = sums(self.queries.history_query, weights, len(self.queries)) + doubt
        return self.candidates.total(self._by_post(weights)) / whole[self.candidates.query]

    def _of_last_post(self, values: Values | Indices) -> Values:
        last = sums(self.queries.history_query, values * (self.posts_ago == 1), len(self.queries))
        return last[self.candidates.query]

    def _likeness(self, asked: Values, vectors: sparse.csr_array) -> Values:
        """For each post of the history, the cosine of its item and the query's. 0 unless recent."""
        past = rows_of(vectors, self.queries.history.item[self.recent])
        post = self.recent[past.row]
        overlap = past.value * asked[self.queries.history_query[post], past.column]
        return sums(post, overlap, len(self.queries.history))


def _with_latest_posts(queries: Queries) -> Queries:
    sizes = np.minimum(np.diff(queries.history_starts), REMEMBERED)
    history = queries.history.select(queries.posts_ago <= REMEMBERED)
    return replace(queries, history=history, history_starts=starts_of(sizes))
