from dataclasses import replace

import numpy as np
import pytest

from seeding.errors import InputError
from seeding.folksonomy import NO_MEMBER, Folksonomy
from seeding.information import entropies
from seeding.matrices import starts_of
from seeding.recommend import splits
from seeding.recommend.base import NO_TAG, Need
from seeding.recommend.bootstrap import ranked
from seeding.recommend.evaluation import Evaluation
from seeding.recommend.if_accepted import IfAccepted, accepted
from seeding.recommend.measures import Hits, hits_of
from seeding.recommend.methods import METHODS
from seeding.recommend.posts import Posts
from seeding.recommend.splits import Split, half_typed, hold_out, tied_posts

LETTERS = "abcdefgh"


def posts(*rows, texts=None):
    """Each row is a member, an item, a time and a string of one-letter tags."""
    member, item, time, tags = zip(*rows, strict=True)
    return Posts(
        tags=list(LETTERS),
        items=[str(n) for n in range(max(item) + 1)],
        members=[str(n) for n in range(max(member) + 1)],
        member=np.array(member, np.int32),
        item=np.array(item, np.int32),
        time=np.array(time),
        starts=starts_of([len(own) for own in tags]),
        tag=np.array([LETTERS.index(tag) for tag in "".join(tags)], np.int32),
        texts=texts,
    )


def spelt(posts):
    return ["".join(LETTERS[tag] for tag in own) for own in np.split(posts.tag, posts.starts[1:-1])]


def lists(*rows):
    return np.array([[*map(LETTERS.index, row), *[NO_TAG] * (10 - len(row))] for row in rows])


ROWS = [
    *[(0, 0, 1, "ab"), (0, 1, 2, "ac"), (0, 2, 3, "cab")],
    *[(1, 0, 5, "b"), (1, 3, 5, "d")],
    *[(2, 2, 1, "ab"), (2, 4, 9, "dcba")],
    (3, 1, 4, "e"),
]


def test_each_members_last_post_is_held_out_and_ties_are_counted():
    training, test = hold_out(posts(*ROWS))
    assert (spelt(training), spelt(test)) == (["ab", "ac", "b", "ab", "e"], ["cab", "d", "dcba"])
    assert tied_posts(training, test) == 1


def test_completion_types_the_first_half_and_hides_the_whole_post():
    split = half_typed(*hold_out(posts(*ROWS)))
    assert spelt(split.test) == ["ab", "ba"]
    assert split.queries.typed.toarray()[:, :4].tolist() == [[0, 0, 1, 0], [0, 0, 2, 1]]
    assert split.queries.item_tags.toarray()[:, :4].tolist() == [[1, 1, 0, 0], [0, 0, 0, 0]]


def test_without_members_a_seeded_fifth_of_the_items_is_held_out():
    anonymous = posts(*[(NO_MEMBER, item, 0, "ab") for item in range(50)])
    training, test = hold_out(anonymous, seed=1)
    assert (len(test), sorted([*training.item, *test.item])) == (10, list(range(50)))
    assert list(hold_out(anonymous, 1)[1].item) == list(test.item)
    assert list(hold_out(anonymous, 2)[1].item) != list(test.item)


def test_the_validation_split_holds_no_test_post():
    split = Evaluation(posts(*ROWS), validation=True).whole
    assert (spelt(split.training), spelt(split.test)) == (["ab", "b", "ab", "e"], ["ac"])


def test_measures_of_a_worked_case():
    truth = posts((0, 0, 1, "ab"), (1, 0, 1, "c"), (2, 0, 1, "d"))
    (row,) = ranked({"one": hits_of(lists("acb", "c", ""), truth)})
    assert row["ndcg"] == pytest.approx((1.5 / (1 + 1 / np.log2(3)) + 1) / 3)
    assert row["mrr"] == pytest.approx(((1 + 1 / 3) / 2 + 1) / 3)
    assert row["map"] == pytest.approx(((1 + 2 / 3) / 2 + 1) / 3)
    assert (row["precision"][4], row["recall"][4]) == pytest.approx((1 / 5, 2 / 3))
    assert row["f1"] == pytest.approx(4 / 13)


def test_intervals_match_the_normal_ones_and_differences_are_paired():
    hit = np.zeros((1000, 10), bool)
    hit[:500, 0] = True
    better = hit.copy()
    better[500:520, 0] = True
    wanted = np.ones(1000, int)
    best, other = ranked({"worse": Hits(hit, wanted), "better": Hits(better, wanted)})
    assert best["method"] == "better"
    assert other["intervals"]["ndcg"] == pytest.approx([0.469, 0.531], abs=0.003)
    assert other["difference_intervals"]["ndcg"] == pytest.approx([-0.0287, -0.0113], abs=0.0015)


def test_a_member_accepts_as_many_tags_as_they_gave_and_fills_a_short_list():
    truth = posts((0, 0, 1, "ab"), (1, 0, 1, "abc"), (2, 0, 1, "d"))
    post, tag, suggested = accepted(lists("efg", "ae", ""), truth)
    given = ["".join(LETTERS[one] for one in tag[post == n]) for n in range(3)]
    assert (given, suggested) == (["ef", "aeb", "d"], 4)


@pytest.mark.parametrize("protocol", [Split, half_typed])
def test_members_own_gain_is_the_change_in_efficiency(protocol):
    everything = posts(*[row for row in ROWS if row[0] != 1])
    acceptance = IfAccepted(split := protocol(*hold_out(everything)))
    item = everything.item[everything.post]
    after = entropies(Folksonomy(everything.tags, everything.items, [], everything.tag, item, 0, 0))
    gain = acceptance.observed()["gain"]
    assert acceptance.efficiency + gain == pytest.approx(after.efficiency)
    assert acceptance.effect(lists(*spelt(split.test)))["gain"] == pytest.approx(gain)


def test_a_test_posts_tags_do_not_reach_the_suggestions(monkeypatch):
    other = [(*row[:3], "h") if n in (2, 4, 6) else row for n, row in enumerate(ROWS)]
    first = Evaluation(posts(*ROWS)).run(METHODS["mp-ur"]).lists
    monkeypatch.setattr(splits, "_AT_ONCE", 2)
    assert (Evaluation(posts(*other)).run(METHODS["mp-ur"]).lists == first).all()


def test_each_comparison_has_one_task_and_one_set_of_posts(monkeypatch):
    reader = type("Reader", (METHODS["mp"],), {"name": "reader", "needs": (Need.TEXT,)})
    monkeypatch.setitem(METHODS, "reader", reader)
    texts = ["", "", "RT @ann: hello", "SMART @home", ""]

    result = Evaluation(posts(*ROWS, texts=texts)).of(["vote", "reader", "mp", "MP"])

    assert [
        (one["name"], one["test_posts"], {row["method"] for row in one["rows"]})
        for one in result["comparisons"]
    ] == [("whole", 3, {"mp"}), ("originals", 2, {"mp", "reader"}), ("completion", 2, {"vote"})]
    assert [own["test_posts"] for own in result["methods"].values()] == [2, 2, 3]
    assert result["comparisons"][1]["rows"][1]["difference_intervals"]["ndcg"] == [0, 0]


def test_what_the_data_lacks_is_named():
    anonymous = replace(posts(*[(NO_MEMBER, item, 0, "a") for item in range(5)]), members=[])
    with pytest.raises(InputError, match=r"mp-u needs members.* vote needs test posts of two"):
        Evaluation(anonymous).of(["mp", "mp-u", "vote"])
    result = Evaluation(anonymous).of()
    assert result["methods"]["mp"]["ndcg"] == 1
    assert result["comparisons"][0]["rows"][0]["intervals"]["ndcg"] is None
    assert len(result["methods"]) + len(result["left_out"]) == len(METHODS)
    with pytest.raises(InputError, match="a member with two posts"):
        Evaluation(posts((0, 0, 1, "a"), (1, 0, 1, "a")))
