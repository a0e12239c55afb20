"""Training PITF by stochastic gradient descent. Importing this loads numba.

Rendle and Schmidt-Thieme (2010) set a post's tag against one uniform rival, which is soon beaten
and then teaches nothing. Here it meets many rivals in a softmax, some of them hard:

    loss = -Σ_{t in post} ln(e^y(t) / (e^y(t) + Σ_rivals e^y(x))) / √(tags in post)

Each vector has its own Adagrad rate. Times play no part.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.compiling import compiled
from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs
from seeding.progress import Progress
from seeding.recommend.posts import Posts

FACTORS = 128
EPOCHS = 30
RATE = 1.0  # falls evenly to zero
DECAY = 0.05
START_SPREAD = 0.01
# Rivals of a post: from all tags alike, by popularity, and from its member's and its item's each.
UNIFORM, POPULAR, OWN = 29, 3, 2
# So many posts in a row meet the same uniform rivals, which thus stay in the processor's cache.
SHARING = 16
# How often each side is hidden. An item with one post would otherwise explain it all.
DROPOUT = 0.15
# A post is drawn in proportion to its member's posts to this power, lest a few members rule.
ACTIVITY_POWER = -0.5

_BATCH = 20_000  # posts whose rivals are held at once
_NEGLIGIBLE = 1e-3  # a rival with less of the gradient is left alone
_HIGHEST = np.float32(80)  # keeps e^y finite and above zero, in single precision


def factorise(
    posts: Posts, rng: np.random.Generator, progress: Progress
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """U with R below it, and A with B beside it. What has no post has a vector of zeros."""
    posted = np.concatenate([posts.member_tags.sum(axis=1), posts.item_tags.sum(axis=1)]) > 0
    owners = _start(posted, FACTORS, rng)
    tags = _start(posts.tag_posts > 0, 2 * FACTORS, rng)
    owner_squares, tag_squares = np.ones(len(owners)), np.ones(len(tags))

    _, author, activity = np.unique(posts.member, return_inverse=True, return_counts=True)
    author_tags = count_pairs(author[posts.post], posts.tag, (len(activity), len(tags)))
    chance = activity[author] ** ACTIVITY_POWER
    used = np.flatnonzero(posts.tag_posts)
    room = int(posts.sizes.max(initial=0)) + UNIFORM + POPULAR + 2 * OWN
    steps = EPOCHS * len(posts)
    for epoch in range(EPOCHS if len(posts) else 0):
        order = rng.choice(len(posts), len(posts), p=chance / chance.sum())
        for first in range(0, len(posts), _BATCH):
            done = (epoch * len(posts) + first) / steps
            progress(done, "Factorising members, items and tags")
            batch = order[first : first + _BATCH]
            member, item = posts.member[batch], posts.item[batch]
            uniform = rng.choice(used, (len(batch) // SHARING + 1, UNIFORM))
            rivals = [
                uniform[np.arange(len(batch)) // SHARING],
                rng.choice(posts.tag, (len(batch), POPULAR)),
                _draw_from_rows(author_tags, author[batch], rng),
                _draw_from_rows(posts.item_tags, item, rng),
            ]
            hide = rng.random(len(batch))
            shown = [
                np.where((hide < DROPOUT) | (member == NO_MEMBER), -1, member),
                np.where(hide > 1 - DROPOUT, -1, item + len(posts.members)),
            ]
            _descend(
                posts.starts[batch], posts.sizes[batch], posts.tag,
                np.column_stack(shown).astype(np.int32), np.hstack(rivals, dtype=np.int32),
                owners, tags, owner_squares, tag_squares, RATE * (1 - done), DECAY,
                np.empty(room, np.int32), np.empty(room),
                np.empty(2 * FACTORS, np.float32), np.empty(2 * FACTORS, np.float32),
            )  # fmt: skip
    return owners, tags


def _start(used: NDArray[np.bool_], width: int, rng: np.random.Generator) -> NDArray[np.float32]:
    vectors = np.zeros((len(used), width), np.float32)
    vectors[used] = START_SPREAD * rng.standard_normal((used.sum(), width), np.float32)
    return vectors


def _draw_from_rows(
    counts: sparse.csr_array, rows: NDArray[np.integer], rng: np.random.Generator
) -> NDArray[np.integer]:
    first, end = counts.indptr[rows, None], counts.indptr[rows + 1, None]
    return counts.indices[rng.integers(first, end, (len(rows), OWN))]


# Plain loops and borrowed work space compile several times faster than array expressions.
@compiled(error_model="numpy", fastmath=True)
def _descend(
    starts: NDArray[np.int64],  # of each step's post in `tag`
    sizes: NDArray[np.int64],
    tag: NDArray[np.int32],
    shown: NDArray[np.int32],  # each step's two rows of `owners`; -1 for a hidden one
    rivals: NDArray[np.int32],
    owners: NDArray[np.float32],
    tags: NDArray[np.float32],
    owner_squares: NDArray[np.float64],  # Adagrad's sums
    tag_squares: NDArray[np.float64],
    rate: float,
    decay: float,
    field: NDArray[np.int32],  # work space: the post's tags, then its rivals
    slope: NDArray[np.float64],  # e^y for each of the field, then -∂loss/∂y
    context: NDArray[np.float32],  # U_u beside R_r
    gradient: NDArray[np.float32],  # -∂loss/∂context
) -> None:
    factors, width = owners.shape[1], tags.shape[1]
    for step in range(len(starts)):
        size = count = sizes[step]
        for place in range(size):
            field[place] = tag[starts[step] + place]
        for draw in range(rivals.shape[1]):
            field[count] = rivals[step, draw]
            place = 0
            while field[place] != field[count]:
                place += 1
            if place >= size:
                count += 1

        length = np.float32(0)
        for side in range(2):
            owner, half = shown[step, side], context[side * factors :]
            for k in range(factors):
                half[k] = owners[owner, k] if owner >= 0 else np.float32(0)
        for k in range(width):
            length += context[k] * context[k]
            gradient[k] = 0

        for place in range(count):
            t, y = field[place], np.float32(0)
            for k in range(width):
                y += tags[t, k] * context[k]
            slope[place] = y
        # A loop of its own, so that the products above can wait for memory together.
        against = 0.0
        for place in range(count):
            y = np.float32(slope[place])
            slope[place] = np.exp(y if abs(y) < _HIGHEST else np.copysign(_HIGHEST, y))
            if place >= size:
                against += slope[place]

        weight, exposure = 1 / np.sqrt(size), 0.0
        for place in range(count):
            if place < size:
                exposure += 1 / (slope[place] + against)
                slope[place] = against / (slope[place] + against)
            else:
                slope[place] *= -exposure
                if slope[place] > -_NEGLIGIBLE:
                    continue
            t, pull = field[place], np.float32(slope[place] * weight)
            tag_squares[t] += pull * pull * length
            pace = rate / np.sqrt(tag_squares[t])
            kept = np.float32(1 / (1 + pace * decay * weight) if place < size else 1.0)
            move = np.float32(pace * pull)
            for k in range(width):
                gradient[k] += pull * tags[t, k]
                tags[t, k] = kept * tags[t, k] + move * context[k]

        for side in range(2):
            owner, half = shown[step, side], gradient[side * factors :]
            if owner < 0:
                continue
            length = np.float32(0)
            for k in range(factors):
                length += half[k] * half[k]
            owner_squares[owner] += length
            move = np.float32(rate / np.sqrt(owner_squares[owner]))
            kept = np.float32(1 / (1 + move * decay * size * weight))
            for k in range(factors):
                owners[owner, k] = kept * owners[owner, k] + move * half[k]
