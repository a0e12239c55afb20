import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seeding.readers.dataset import read_dataset
from seeding.relevance.accuracy import auc, measure_accuracy, score_judgements
from seeding.relevance.model import fit_relevance
from tests.realdata import DATA


def test_unsure_answers_are_left_out_and_unscored_pairs_get_the_mean():
    scores = np.array([1.0, 0.75, np.nan, 0.25, 0.0, 0.9])
    judgements = pd.DataFrame({"score": [5, 3, 4, 2, 1, -1]})

    accuracy = measure_accuracy(scores, judgements)

    assert accuracy.auc == pytest.approx(5 / 6)
    assert accuracy.mae == pytest.approx(2 / 5)
    assert (accuracy.answers, accuracy.unscored) == (5, 1)


def test_accuracy_is_undefined_without_scores_or_without_both_kinds_of_answer():
    judgements = pd.DataFrame({"score": [5, 4]})

    assert np.isnan(measure_accuracy(np.full(2, np.nan), judgements).mae)
    assert np.isnan(measure_accuracy(np.ones(2), judgements).auc)


some_scores = st.lists(st.sampled_from([0.0, 0.2, 0.5, 1.0]), min_size=1)


@given(some_scores, some_scores)
def test_auc_is_the_share_of_pairs_in_the_right_order(fitting, other):
    wins = [(a > b) + (a == b) / 2 for a in fitting for b in other]
    scores = np.array(fitting + other)

    assert auc(scores, np.arange(len(scores)) < len(fitting)) == pytest.approx(np.mean(wins))


@pytest.mark.realdata
@pytest.mark.parametrize("metadata", [None, DATA / "ml-latest-small" / "movies.csv"])
def test_estimates_from_hetrec_agree_with_the_survey(metadata):
    corpus = read_dataset(DATA / "hetrec-movielens", metadata=metadata).corpus
    survey = pd.read_csv(DATA / "relevance-survey" / "judgements.csv", keep_default_na=False)
    survey = survey[survey["score"] > 0]

    scores = score_judgements(fit_relevance(corpus, np.arange(0)), corpus.folksonomy, survey)

    assert measure_accuracy(scores, survey).auc >= 0.70
    assert (survey["score"][scores > 0.65] >= 4).mean() > 0.6
