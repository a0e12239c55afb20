"""LDA and PITF."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

from seeding.recommend.base import NO_TAG
from seeding.recommend.methods import lda_sampling, pitf_training
from seeding.recommend.methods.lda import TopicModel, Topics
from seeding.recommend.methods.pitf import TensorFactors
from seeding.recommend.queries import UNKNOWN, queries_for
from tests.posts import ask, make_posts

METHODS = pytest.mark.parametrize("method", [TopicModel, TensorFactors])
# Each member has a word of their own, and each item a subject. Member n skipped item n.
POSTS = make_posts(
    [
        (f"m{member}", f"i{item}", item, f"own{member} about{item}")
        for member, item in product(range(8), repeat=2)
        if member != item
    ]
)


def best(recommender, queries, length):
    return {POSTS.tags[tag] for tag in recommender.suggest(queries, length)[0] if tag != NO_TAG}


def test_the_chain_visits_each_state_as_often_as_the_posterior_says():
    documents = sparse.csr_array([[2.0, 1], [0, 0], [0, 1]])
    document, tag, alpha, eta = [0, 0, 0, 2], [0, 0, 1, 1], 0.4, 0.3
    states = list(product(range(3), repeat=4))

    def weight(topics):
        by_document, by_tag = np.zeros((3, 3)), np.zeros((2, 3))
        np.add.at(by_document, (document, topics), 1)
        np.add.at(by_tag, (tag, topics), 1)
        sizes = gammaln(by_tag.sum(axis=0) + 2 * eta).sum()
        return np.exp(gammaln(by_document + alpha).sum() + gammaln(by_tag + eta).sum() - sizes)

    exact = np.array([weight(state) for state in states])
    samples = lda_sampling.chain(documents, 3, alpha, eta, np.random.default_rng(0))
    seen = Counter(tuple(topics.tolist()) for _, topics in islice(samples, 50_000))

    assert [seen[state] / 50_000 for state in states] == pytest.approx(
        exact / exact.sum(), abs=0.005
    )


def test_a_topic_lends_its_other_tags_to_a_document():
    topics = Topics(sparse.csr_array([[3.0, 0], [1, 0], [0, 5], [0, 0]]))

    chances = topics.chances(sparse.csr_array([[2.0, 0, 1, 0], [0, 0, 0, 7]]))

    first, second = 2 / 3.02, 1 / 3.02
    assert chances[0] == pytest.approx([first * 3 / 4, first / 4, second, 0])
    assert not chances[1].any()


def test_a_tag_of_two_topics_is_read_in_the_light_of_its_neighbours():
    # The tags are jaguar, car and cat.
    topics = Topics(sparse.csr_array([[5.0, 5], [5, 0], [0, 5]]))

    alone, with_car = topics.chances(sparse.csr_array([[1.0, 0, 0], [1, 3, 0]]))

    assert alone[1] == pytest.approx(alone[2])
    assert with_car[2] < alone[2] / 50


@pytest.mark.parametrize("shown", [(0, 1), (-1, 1), (0, -1)])
def test_a_step_of_training_follows_the_gradient_of_the_loss(shown):
    rng = np.random.default_rng(0)
    owners, tags = rng.standard_normal((2, 3), np.float32), rng.standard_normal((4, 6), np.float32)
    start = np.concatenate([owners.ravel(), tags.ravel()], dtype=float)

    def loss(values):
        odds = np.exp(values[6:].reshape(4, 6) @ (values[:6] * np.repeat(np.array(shown) >= 0, 3)))
        return -np.log(odds[:2] / (odds[:2] + odds[2:].sum())).sum() / np.sqrt(2)

    # The post has tags 0 and 1, so 1 is no rival. Vast Adagrad sums make every rate 1.
    pitf_training._descend(
        np.array([0]), np.array([2]), np.int32([0, 1]), np.int32([shown]), np.int32([[2, 1, 3]]),
        owners, tags, np.full(2, 1e12), np.full(4, 1e12), 1e6, 0.0,
        np.empty(5, np.int32), np.empty(5), np.empty(6, np.float32), np.empty(6, np.float32),
    )  # fmt: skip

    slopes = [(loss(start + nudge) - loss(start - nudge)) / 2e-6 for nudge in np.eye(30) * 1e-6]
    assert np.concatenate([owners.ravel(), tags.ravel()]) == pytest.approx(start - slopes, abs=1e-4)


def test_pitf_scores_are_those_of_the_trained_factors():
    owners, tags = pitf_training.factorise(POSTS, np.random.default_rng(3), lambda *_: None)

    scores = TensorFactors.fit(POSTS, seed=3).scores(ask(POSTS, "m2", "i5", 9))

    expected = tags @ np.concatenate([owners[2], owners[len(POSTS.members) + 5]])
    assert scores.toarray()[0] == pytest.approx(expected, abs=1e-4)


@METHODS
def test_joins_the_members_word_to_the_items_subject(method):
    recommender = method.fit(POSTS)
    for n in range(8):
        assert best(recommender, ask(POSTS, f"m{n}", f"i{n}", 9), 2) == {f"own{n}", f"about{n}"}


@METHODS
def test_members_and_items_newer_than_the_fit_are_known_by_their_tags(method):
    unknown = np.array([UNKNOWN], np.int32)
    queries = replace(ask(POSTS, "m3", "i3", 9), member=unknown, item=unknown)

    assert best(method.fit(POSTS), queries, 2) == {"own3", "about3"}


@METHODS
def test_suggests_nothing_when_nothing_is_known(method):
    assert not best(method.fit(POSTS), ask(POSTS, "stranger", "new", 9), 10)


def test_a_post_of_hundreds_of_tags_does_not_derail_training():
    flood = " ".join(f"spam{n}" for n in range(400))
    rows = [("ann", f"i{n}", n, "noir") for n in range(5)] + [("bot", "i0", 0, flood)]
    posts = make_posts(rows)

    lists = TensorFactors.fit(posts).suggest(queries_for(posts.select(np.arange(5)), posts))

    assert {posts.tags[tag] for tag in lists[:, 0]} == {"noir"}


@METHODS
def test_learning_reports_progress(method):
    shares = []
    method.fit(POSTS, progress=lambda share, _: shares.append(share))

    assert shares == sorted(set(shares))
    assert shares[0] == 0
    assert 0.9 < shares[-1] <= 1


def test_only_learning_loads_the_compiler():
    code = "import sys, seeding.recommend.methods; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
