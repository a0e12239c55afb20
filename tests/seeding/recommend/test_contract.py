"""What every method in METHODS promises."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from seeding.errors import InputError
from seeding.folksonomy import NO_MEMBER
from seeding.matrices import count_pairs
from seeding.recommend.base import NO_TAG, Need
from seeding.recommend.measures import hits_of
from seeding.recommend.methods import METHODS, method_named
from seeding.recommend.queries import UNKNOWN, queries_for
from seeding.recommend.splits import leave_last_out
from tests.posts import make_posts

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SPARE = ["~spare0", "~spare1", "~spare2"]  # slots for tags that are coined after the fit


def circles():
    """Three circles of members, each with its own items, tags and words."""
    rng = np.random.default_rng(0)
    rows, texts, follows = [], {"untagged": "nobody came"}, set()
    for circle in "abc":
        members = [f"{circle}{number}" for number in range(6)]
        follows |= {(a, b) for a in members[1:] for b in members if a != b}
        for member in members:
            for item in rng.permutation(12)[:7]:
                tags = " ".join(f"{circle}{n}" for n in rng.permutation(8)[: rng.integers(2, 5)])
                rows.append((member, f"{circle}{item}", 10**9 + rng.integers(10**7), tags))
                texts[f"{circle}{item}"] = f"all about {circle} " + "indeed " * (item % 3)
    rows += [(None, "a0", 10**9, "a0 a1"), ("newcomer", "b0", 10**9, "b0")]
    return make_posts(rows, tags=SPARE, follows=follows, texts=texts)


def typing(tags):
    """One tag typed in each query."""
    return count_pairs(np.arange(len(tags)), tags, (len(tags), len(TRAINING.tags)))


TRAINING, TEST = leave_last_out(circles())
QUERIES = queries_for(TEST, TRAINING, typing(TEST.tag[TEST.starts[:-1]]))
NOTHING = sparse.csr_array(QUERIES.shape)
NOBODY = np.full(len(QUERIES), UNKNOWN, np.int32)
HISTORY = QUERIES.history
FIRST_SPARE = TRAINING.tags.index(SPARE[0])


def coined_in_history():
    tag = HISTORY.tag.copy()
    tag[HISTORY.starts[QUERIES.history_starts[1:] - 1]] = FIRST_SPARE
    return replace(HISTORY, tag=tag)


NO_HISTORY = {
    "history": HISTORY.select(np.zeros(len(HISTORY), bool)),
    "history_starts": np.zeros(len(QUERIES) + 1, np.int64),
}
LIVE_CHANGES = {
    "nothing typed": {"typed": NOTHING},
    "everything typed": {"typed": sparse.csr_array(np.ones(QUERIES.shape).cumsum(axis=1))},
    "new member with posts": {
        "member": NOBODY,
        "history": replace(HISTORY, member=np.full_like(HISTORY.member, UNKNOWN)),
    },
    "new item with tags": {"item": NOBODY},
    "untagged item": {
        "item": np.full_like(NOBODY, TRAINING.items.index("untagged")),
        "item_tags": NOTHING,
    },
    "no history": NO_HISTORY,
    "nothing known": NO_HISTORY
    | {"member": NOBODY, "item": NOBODY, "item_tags": NOTHING, "typed": NOTHING},
    "new items in history": {
        "history": replace(HISTORY, item=np.full_like(HISTORY.item, UNKNOWN)),
    },
    "new tags": {
        "history": coined_in_history(),
        "item_tags": QUERIES.item_tags + typing(np.full(len(QUERIES), FIRST_SPARE + 1)),
        "typed": typing(np.full(len(QUERIES), FIRST_SPARE + 2)),
    },
    "history newer than the fit": {
        "history": replace(HISTORY, time=HISTORY.time + 10**8),
        "time": QUERIES.time + 10**8,
    },
    "history newer than the query": {"time": QUERIES.time - 10**8},
    "history as new as the query": {"time": HISTORY.time[QUERIES.history_starts[1:] - 1]},
}
WITHOUT = {
    Need.MEMBERS: {
        "members": [],
        "member": np.full_like(TRAINING.member, NO_MEMBER),
        "follows": None,
    },
    Need.TIMES: {"time": np.zeros_like(TRAINING.time)},
    Need.FOLLOWS: {"follows": None},
    Need.TEXT: {"texts": None},
}


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return METHODS[request.param]


@pytest.fixture(scope="module")
def recommender(method):
    return method.fit(TRAINING, seed=1)


def checked_lists(recommender, queries, length=10):
    lists = recommender.suggest(queries, length)
    assert lists.shape == (len(queries), length)
    assert lists.dtype == np.int32
    for row, typed in zip(lists.tolist(), queries.typed.toarray(), strict=True):
        tags = [tag for tag in row if tag != NO_TAG]
        assert row[: len(tags)] == tags
        assert len(set(tags)) == len(tags)
        assert all(0 <= tag < len(typed) and not typed[tag] for tag in tags)
    return lists


def test_is_named_and_described(method):
    assert method_named(f" {method.name.upper().replace('-', '_')}") is method
    assert method.title
    assert method.summary.endswith(".")


def test_finds_tags_that_were_then_used(recommender):
    assert hits_of(checked_lists(recommender, QUERIES), TEST).hit.any()


def test_a_shorter_list_is_the_start_of_a_longer(recommender):
    longer = checked_lists(recommender, QUERIES, 40)
    assert np.array_equal(checked_lists(recommender, QUERIES, 3), longer[:, :3])


def test_the_same_seed_gives_the_same_lists(method, recommender):
    again = method.fit(TRAINING, seed=1)
    assert np.array_equal(again.suggest(QUERIES), recommender.suggest(QUERIES))


def test_one_query_gives_what_the_batch_gives(recommender):
    for query, listed in enumerate(recommender.suggest(QUERIES)):
        assert recommender.suggest(QUERIES.between(query, query + 1)).tolist() == [listed.tolist()]


def test_no_queries_give_no_lists(recommender):
    assert recommender.suggest(QUERIES.between(0, 0)).shape == (0, 10)


def test_copes_with_what_a_live_site_asks(recommender):
    for case, changes in LIVE_CHANGES.items():
        queries = replace(QUERIES, **changes)
        scores = recommender.scores(queries)
        assert scores.shape == queries.shape, case
        assert np.isfinite(scores.data).all(), case
        checked_lists(recommender, queries)


def test_never_suggests_a_tag_that_nobody_has_used(recommender):
    for queries in (QUERIES, replace(QUERIES, **LIVE_CHANGES["nothing known"])):
        assert recommender.suggest(queries, len(TRAINING.tags)).max() < FIRST_SPARE


def test_the_fit_works_from_read_only_files(method, recommender, tmp_path):
    stored = {}
    for name, array in recommender.fitted.items():
        np.save(tmp_path / f"{name}.npy", array, allow_pickle=False)
        stored[name] = np.load(tmp_path / f"{name}.npy", mmap_mode="r")

    assert np.array_equal(method(TRAINING, stored).suggest(QUERIES), recommender.suggest(QUERIES))


def test_says_what_it_needs(method):
    assert method.objection(TRAINING) is None
    for need in method.needs:
        with pytest.raises(InputError, match=f"{method.name} needs .*{need.value}"):
            method.fit(replace(TRAINING, **WITHOUT[need]))


def test_works_with_no_more_than_it_needs(method):
    bare = TRAINING
    for need in set(Need) - set(method.needs):
        bare = replace(bare, **WITHOUT[need])
    queries = queries_for(bare.select(np.arange(0, len(bare), 20)), bare)

    checked_lists(method.fit(bare), queries)


@pytest.mark.parametrize("count", [0, 1])
def test_a_site_with_hardly_a_post_gets_lists_or_a_reason(method, count):
    few = TRAINING.select(np.arange(1, 1 + count))
    if method.objection(few):
        with pytest.raises(InputError, match=method.name):
            method.fit(few)
    else:
        checked_lists(method.fit(few), queries_for(TEST, few, QUERIES.typed))
