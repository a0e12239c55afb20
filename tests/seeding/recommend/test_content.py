from math import exp, log, sqrt

import numpy as np
import pytest

from seeding.recommend.methods import METHODS
from seeding.recommend.methods.content import temporal_entropy
from seeding.recommend.methods.similar_texts import TextIndex, index_texts, retweets, words_of
from tests.posts import make_posts, scores_by_tag

DAY = 86_400
NOW = 20 * DAY


def tweets(asked, *more):
    """Five are about a wheel and five about a chain, which is just enough for each word."""
    rows = [
        *[("bob", 10 * DAY, "wheel", "spokes")] * 4,
        *[("cat", 30 * DAY, "chain chain rust again", "oil")] * 4,
        ("ann", 19 * DAY, "Wheel, chain! #repair", "repair"),
        *more,
    ]
    return make_posts(
        [(member, f"t{n:02}", time, tags) for n, (member, time, _, tags) in enumerate(rows)],
        texts={f"t{n:02}": row[2] for n, row in enumerate(rows)} | {"unposted": asked},
        follows={("ann", "bob")},
    )


def scores(name, posts):
    return scores_by_tag(METHODS[name], posts, "ann", "unposted", NOW)


IDF = 1 + log(9 / 6)
MATCHES = {"repair": IDF, "spokes": IDF / 2 / sqrt(2), "oil": IDF / 4}
CONTENT = {tag: exp(score) / sum(map(exp, MATCHES.values())) for tag, score in MATCHES.items()}


def test_matches_are_scored_as_lucene_does():
    items, found = TextIndex(index_texts(tweets(""))).like("wheel chain rust", NOW)

    assert items.tolist() == [8, 0, 1, 2, 3, 4, 5, 6, 7]
    assert found[[0, 1, 5]] == pytest.approx(list(MATCHES.values()))


def test_a_tag_has_the_score_of_its_best_match():
    assert scores("sr", tweets("wheel chain")) == pytest.approx(CONTENT)


def test_recent_use_lifts_a_tag_and_future_use_does_not():
    lift = {"repair": exp(-0.2), "spokes": exp(-0.2 * 10), "oil": 0}

    assert scores("tci", tweets("wheel chain")) == pytest.approx(
        {tag: CONTENT[tag] * (0.5 + lift[tag]) for tag in lift}
    )


def test_content_is_mixed_with_both_levels():
    levels = {"repair": 1, "spokes": 1, "oil": 0}

    assert scores("bll-isc", tweets("wheel chain")) == pytest.approx(
        {tag: 0.3 * levels[tag] + 0.7 * CONTENT[tag] for tag in levels}
    )


def test_entropy_tells_a_burst_from_steady_use():
    posts = make_posts([("ann", f"{n}", n, "steady" if n else "burst") for n in range(5000)])

    assert temporal_entropy(posts) == pytest.approx([0.005, 0.917], abs=0.001)


def test_hashtags_are_no_part_of_a_text():
    assert words_of("Bent #wheel,#bike \uff03自転車 #हिन्दी BENT") == {"bent": 2}
    assert scores("sr", tweets("#wheel #chain")) == {}


def test_a_retweet_is_not_answered_from_its_original():
    assert scores("sr", tweets("RT @ann: Wheel, chain! #repair")) == {}


@pytest.mark.parametrize(("time", "matched"), [(NOW - 1, True), (NOW, False)])
def test_a_later_retweet_does_not_give_the_answer_away(time, matched):
    posts = tweets("wheel chain #mine", ("dan", time, "RT @ann: wheel chain #mine", "mine"))

    assert np.flatnonzero(retweets(posts)).tolist() == [9]
    assert ("mine" in scores("sr", posts)) == matched
