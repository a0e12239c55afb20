"""Posts and queries for recommenders, written out by hand."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from seeding.folksonomy import NO_MEMBER
from seeding.matrices import starts_of
from seeding.recommend.posts import Posts
from seeding.recommend.queries import UNKNOWN, queries_for


def make_posts(rows, *, tags=(), follows=None, texts=None):
    """Rows are (member or None, item, time, "its tags"). `tags` and the items of `texts` join the
    vocabularies without a post. `follows` holds pairs of members."""
    tags = sorted({*tags, *(tag for row in rows for tag in row[3].split())})
    items = sorted({*(texts or ()), *(row[1] for row in rows)})
    members = sorted({row[0] for row in rows} - {None})
    rows = sorted(rows, key=lambda row: (row[0] or "", row[2]))
    if follows is not None:
        follows = sparse.csr_array([[float((a, b) in follows) for b in members] for a in members])
    return Posts(
        tags=tags,
        items=items,
        members=members,
        member=np.array([members.index(r[0]) if r[0] else NO_MEMBER for r in rows], np.int32),
        item=np.array([items.index(row[1]) for row in rows], np.int32),
        time=np.array([row[2] for row in rows], np.int64),
        starts=starts_of(np.array([len(row[3].split()) for row in rows])),
        tag=np.array([tags.index(tag) for row in rows for tag in row[3].split()], np.int32),
        follows=follows,
        texts=texts and [texts.get(item, "") for item in items],
    )


def ask(posts, member, item, time):
    """One query. A name that the posts lack is UNKNOWN."""

    def number(name, names):
        return np.array([names.index(name) if name in names else UNKNOWN], np.int32)

    asked = replace(
        posts.select(np.array([0])),
        member=number(member, posts.members),
        item=number(item, posts.items),
        time=np.array([time]),
    )
    return queries_for(asked, posts)


def scores_by_tag(method, posts, member, item, time):
    scores = method.fit(posts).scores(ask(posts, member, item, time))
    return {posts.tags[tag]: value for tag, value in zip(scores.indices, scores.data, strict=True)}
