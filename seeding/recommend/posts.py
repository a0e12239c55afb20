"""Applications gathered into posts: what one member put on one item, in the order typed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.cooccurrence import Cooccurrence
from seeding.corpus import Corpus
from seeding.folksonomy import NO_MEMBER, positions
from seeding.matrices import count_pairs, spans, starts_of


@dataclass(frozen=True, eq=False)
class Posts:
    """Ordered by member, then by time, then as in the file.

    A selection keeps the vocabularies, so a tag, an item or a member may have no post.
    """

    tags: list[str]
    items: list[str]
    members: list[str]
    member: NDArray[np.int32]  # of each post; NO_MEMBER where unknown
    item: NDArray[np.int32]
    time: NDArray[np.int64]  # Unix seconds; 0 throughout where the data has no times
    starts: NDArray[np.int64]  # post p has tag[starts[p] : starts[p + 1]]
    tag: NDArray[np.int32]
    follows: sparse.csr_array | None = None  # 1 where the row's member follows the column's
    texts: list[str] | None = None  # one for each item

    def __len__(self) -> int:
        return len(self.member)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @cached_property
    def post(self) -> NDArray[np.intp]:
        """The post of each entry of `tag`."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def post_tags(self) -> sparse.csr_array:
        return count_pairs(self.post, self.tag, (len(self), len(self.tags)))

    @cached_property
    def member_tags(self) -> sparse.csr_array:
        """n_u(t): posts by member (rows) and tag."""
        member = self.member[self.post]
        known = member != NO_MEMBER
        return count_pairs(member[known], self.tag[known], (len(self.members), len(self.tags)))

    @cached_property
    def item_tags(self) -> sparse.csr_array:
        """n_r(t): posts by item (rows) and tag."""
        return count_pairs(self.item[self.post], self.tag, (len(self.items), len(self.tags)))

    @cached_property
    def together(self) -> Cooccurrence:
        return Cooccurrence(self.item_tags)

    @cached_property
    def tag_posts(self) -> NDArray[np.intp]:
        """N(t)."""
        return np.bincount(self.tag, minlength=len(self.tags))

    @cached_property
    def member_starts(self) -> NDArray[np.intp]:
        """Member m has the posts from member_starts[m] up to member_starts[m + 1]."""
        return np.searchsorted(self.member, np.arange(len(self.members) + 1))

    def select(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Posts":
        chosen = np.flatnonzero(which) if which.dtype == np.bool_ else which
        sizes = self.sizes[chosen]
        return replace(
            self,
            member=self.member[chosen],
            item=self.item[chosen],
            time=self.time[chosen],
            starts=starts_of(sizes),
            tag=self.tag[spans(self.starts[chosen], sizes)],
        )


def posts_of(corpus: Corpus) -> Posts:
    """A post takes the time of its last row. Where the data has times, posts without are left out.

    Applications without a member make one post on each item.
    """
    data = corpus.folksonomy
    post, _ = pd.factorize((data.member.astype(np.int64) + 1) * len(data.items) + data.item)
    rows = np.flatnonzero(~pd.Series(post * len(data.tags) + data.tag).duplicated().to_numpy())
    rows = rows[np.argsort(post[rows], kind="stable")]
    starts = starts_of(np.bincount(post[rows]))
    last = rows[starts[1:] - 1]
    timed = ~np.isnat(data.time[last])
    in_file_order = Posts(
        tags=data.tags,
        items=data.items,
        members=data.members,
        member=data.member[last],
        item=data.item[last],
        time=np.where(timed, data.time[last].astype(np.int64), 0),
        starts=starts,
        tag=data.tag[rows],
        follows=_follows(corpus),
        texts=_texts(corpus),
    )
    order = np.lexsort((in_file_order.time, in_file_order.member))
    return in_file_order.select(order[timed[order]] if timed.any() else order)


def _follows(corpus: Corpus) -> sparse.csr_array | None:
    if corpus.follows is None:
        return None
    members = corpus.folksonomy.members
    follower, followed = (positions(corpus.follows[end], members) for end in ("member", "follows"))
    known = (follower >= 0) & (followed >= 0)
    return count_pairs(follower[known], followed[known], (len(members), len(members))).sign()


def _texts(corpus: Corpus) -> list[str] | None:
    """Titles alone are names, not text."""
    items = corpus.items
    if (items["synopsis"] == "").all():
        return None
    return (items["title"] + "\n" + items["synopsis"]).tolist()
