"""What everyone's posts say about tags, items and members, cut down so that a query's cost does
not grow with the data."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import column_counts, leading, packed, unpacked
from seeding.recommend.base import Fitted, Need, lacking
from seeding.recommend.methods.activation import tag_similarity
from seeding.recommend.methods.learned.cells import Cells, Indices, Values, among, cells_of
from seeding.recommend.posts import Posts
from seeding.vectors import rarity

PROFILE = 20  # tags that describe an item, a member or another tag
RELATED = 40  # tags that one tag leads to
POPULAR = 15
TAGGERS = 40  # of an item, the latest


def survey(posts: Posts) -> Fitted:
    """The tables of a `Crowd` that are slow to make."""
    tags, items, members = len(posts.tags), len(posts.items), len(posts.members)
    weights = rarity(posts.item_tags)
    item_profiles = _profiles(cells_of(posts.item_tags), weights).matrix((items, tags))
    member_profiles = _profiles(cells_of(posts.member_tags), weights).matrix((members, tags))

    # Row t sums the profiles of the items that carry t.
    company = _between_tags(posts.item_tags.sign().T.tocsr() @ item_profiles)
    mass = item_profiles.sum(axis=0)[company.column] + 0.5
    on_like_items = Cells(company.column, company.row, company.value / mass)

    known = np.flatnonzero(posts.member != NO_MEMBER)
    lateness = posts.time[known] - posts.time.min(initial=0) + 1.0
    item, post, _ = Cells(posts.item[known], known, lateness).strongest(TAGGERS)
    choosiness = 1 / np.log(2 + np.diff(posts.member_starts)[posts.member[post]])
    tables = {
        "item_profiles": item_profiles,
        "member_profiles": member_profiles,
        "tag_profiles": company.strongest(PROFILE).unit().matrix((tags, tags)),
        "on_like_items": on_like_items.strongest(RELATED).matrix((tags, tags)),
        "in_same_posts": _between_tags(tag_similarity(posts))
        .strongest(RELATED)
        .matrix((tags, tags)),
        "latest_posts": Cells(item, post, np.ones(len(post))).matrix((items, len(posts))),
        "taggers": Cells(item, posts.member[post], choosiness).unit().matrix((items, members)),
    }
    return {
        key: part for name, table in tables.items() for key, part in packed(name, table).items()
    }


class Crowd:
    def __init__(self, posts: Posts, surveyed: Fitted) -> None:
        self.posts = posts
        self.timed = Need.TIMES not in lacking(posts)
        # By item, member or tag: its most telling tags, as a vector of length 1.
        self.item_profiles = unpacked("item_profiles", surveyed)
        self.member_profiles = unpacked("member_profiles", surveyed)
        self.tag_profiles = unpacked("tag_profiles", surveyed)
        # By tag: the share of its items that carry another, and their Jaccard index over posts.
        self.on_like_items = unpacked("on_like_items", surveyed)
        self.in_same_posts = unpacked("in_same_posts", surveyed)
        # By item: its latest posts, and their members as a vector of length 1.
        self.latest_posts = unpacked("latest_posts", surveyed)
        self.taggers = unpacked("taggers", surveyed)

        self.tag_members = column_counts(posts.member_tags)
        self.tag_items = column_counts(posts.item_tags)
        used = np.flatnonzero(posts.tag_posts)
        self.popular = used[leading(self.tag_members[used], used, POPULAR)]
        self._rarity = rarity(posts.item_tags)
        self._posted = np.sort(self._pair(posts.member, posts.item))

    def profiles(self, counts: Cells) -> Cells:
        return _profiles(counts, self._rarity)

    def has_post(self, member: Indices, item: Indices) -> NDArray[np.bool_]:
        """Whether these posts were fitted on. On a live site a member's latest were not."""
        return among(self._pair(member, item), self._posted) & (member >= 0) & (item >= 0)

    def _pair(self, member: Indices, item: Indices) -> Indices:
        return member.astype(np.int64) * len(self.posts.items) + item


def _profiles(counts: Cells, weights: Values) -> Cells:
    return counts.holding(np.sqrt(counts.value) * weights[counts.column]).strongest(PROFILE).unit()


def _between_tags(table: sparse.csr_array) -> Cells:
    cells = cells_of(table)
    return cells.only(cells.row != cells.column)
