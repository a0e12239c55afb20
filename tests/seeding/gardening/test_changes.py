import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from seeding.corpus import Corpus, describe_items
from seeding.errors import InputError
from seeding.folksonomy import build_folksonomy
from seeding.gardening.changes import gardened
from seeding.gardening.effects import Effects
from seeding.gardening.fates import tag_fates
from seeding.information import entropies
from seeding.judgements import judgements_of
from seeding.snapshot import read_corpus, write_corpus
from seeding.usage import estimate_usage
from tests.corpora import corpus_of
from tests.gardening import merge, weed, weed_item


def rows_of(corpus):
    return corpus.folksonomy.to_frame()[["member", "item", "tag"]].to_numpy().tolist()


def crowded(seed):
    """So few members and items that merges often meet on one post. Some rows have no member."""
    rng = np.random.default_rng(seed)
    log = pd.DataFrame(
        {
            "member": rng.choice(["", "ann", "bo", "cy"], 60),
            "item": rng.choice(list("12345"), 60),
            "tag": rng.choice(list("abcdef"), 60),
            "time": pd.to_datetime(rng.integers(10**9, 10**9 + 9, 60), unit="s"),
        }
    )
    folksonomy, _ = build_folksonomy(log)
    return Corpus(folksonomy, describe_items(folksonomy))


@pytest.fixture
def films():
    rows = [
        ("ann", "1", "space"),
        ("ann", "1", "scifi"),
        ("ann", "1", "epic"),
        ("ann", "1", "Sci-Fi"),
        ("bo", "2", "sci fi"),
        ("bo", "2", "own"),
        ("cy", "3", "pills"),
        ("cy", "3", "space"),
    ]
    relevance = {
        "scifi": {"1": 0.75, "2": 0.25, "3": 0.5},
        "sci fi": {"1": 0.5, "2": 1, "3": 0},
        "own": {"1": 1},
        "space": {"1": 0.5},
    }
    usage = {"scifi": (1, 1, 0, 0, 0), "Sci-Fi": (10, 0, 2, 0, 0), "own": (99, 0, 0, 0, 0)}
    judged = [("1", "SciFi", 5, 1), ("1", "own", 5, 1), ("3", "space", 1, 1), ("2", "epic", 2, 1)]
    return replace(corpus_of(rows, relevance, usage=usage), judgements=judgements_of(judged))


CHANGES = [merge("scifi", "sci fi"), merge("sci fi", "sci-fi"), weed("own"), weed_item("3")]


def test_applications_follow_the_changes_in_their_order(films):
    after = gardened(films, CHANGES)

    assert rows_of(after) == [
        ["ann", "1", "space"],
        ["ann", "1", "Sci-Fi"],
        ["ann", "1", "epic"],
        ["bo", "2", "Sci-Fi"],
    ]
    assert after.folksonomy.members == ["ann", "bo"]
    assert after.items["showable"].to_dict() == {"1": True, "2": True, "3": False}
    assert len(films.folksonomy) == 8
    assert films.items["showable"].all()


def test_usage_genome_and_judgements_follow(films):
    after = gardened(films, CHANGES)

    assert after.folksonomy.tags == ["epic", "Sci-Fi", "space"]
    assert after.usage.views.tolist() == [0, 11, 0]
    assert (after.genome.tags, after.genome.items) == (["Sci-Fi", "space"], ["1", "2"])
    assert after.genome.scores.toarray().tolist() == [[0.75, 1], [0.5, 0]]
    assert after.judgements[["item", "tag"]].to_numpy().tolist() == [["1", "Sci-Fi"], ["2", "epic"]]


def test_a_kept_tag_keeps_its_own_relevance(films):
    genome = gardened(films, [merge("sci fi", "scifi")]).genome

    assert genome.tags == ["scifi", "own", "space"]
    assert genome.scores.toarray()[0].tolist() == [0.75, 0.25, 0.5]


def test_estimated_usage_is_estimated_again_so_that_nobody_counts_twice(films):
    usage = estimate_usage(films.folksonomy, films.items["popularity"].to_numpy())

    assert gardened(replace(films, usage=usage), CHANGES).usage.clicks.tolist() == [2, 3, 2]


def test_weeding_everything_leaves_an_empty_data_set(films, tmp_path):
    after = gardened(films, map(weed, films.folksonomy.keys))

    assert after.genome.scores.shape == (0, 3)
    assert len(read_corpus(tmp_path / write_corpus(after, tmp_path)).folksonomy) == 0


@pytest.mark.parametrize(
    ("changes", "fates"),
    [
        ([merge("b", "c"), merge("a", "b")], {"a": "c", "b": "c"}),
        ([merge("a", "b"), weed("b")], {"a": None, "b": None}),
        ([weed("a"), merge("a", "b")], {"a": None}),
        ([merge("a", "b"), merge("a", "c"), weed_item("b")], {"a": "c"}),
    ],
)
def test_chains_resolve(changes, fates):
    assert tag_fates(changes) == fates


@pytest.mark.parametrize(
    ("pairs", "named"), [(["aa"], "“a” into “a”"), (["xa", "ab", "ba"], "“a” into “b” into “a”")]
)
def test_a_circle_of_merges_is_refused(pairs, named):
    with pytest.raises(InputError, match=f"Merging {named} would"):
        tag_fates(merge(*pair) for pair in pairs)


def test_the_site_can_resolve_chains_without_numpy():
    code = "import sys, seeding.gardening.fates; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("seed", range(8))
def test_gardening_equals_importing_the_edited_log(seed):
    corpus = crowded(seed)
    log = corpus.folksonomy.to_frame().query("tag != 'f' and item != '5'")
    expected, _ = build_folksonomy(log.replace({"tag": {"a": "c", "b": "c", "d": "new"}}))
    changes = [merge("a", "b"), merge("b", "c"), merge("d", "new"), weed("f"), weed_item("5")]

    after = gardened(corpus, [*changes, weed("absent"), merge("gone", "e")]).folksonomy

    assert after.tags == expected.tags
    pd.testing.assert_frame_equal(after.to_frame(), expected.to_frame())


@pytest.mark.parametrize("seed", range(8))
def test_effects_equal_recomputing_efficiency(seed):
    corpus = crowded(seed)
    folksonomy, effects = corpus.folksonomy, Effects(corpus.folksonomy)
    keys = folksonomy.keys
    gains = {weed_item(item): effects.of_weeding_item(i) for i, item in enumerate(folksonomy.items)}
    for tag, key in enumerate(keys):
        gains[weed(key)] = effects.of_weeding_tag(tag)
        gains[merge(key, keys[tag - 1])] = effects.of_merging(tag, (tag - 1) % len(keys))

    before = entropies(folksonomy).efficiency
    for change, gain in gains.items():
        after = entropies(gardened(corpus, [change]).folksonomy).efficiency
        assert gain == pytest.approx(after - before, abs=1e-12)
