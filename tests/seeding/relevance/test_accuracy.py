from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.accuracy.relevance import read_survey
from seeding.readers.dataset import read_dataset
from seeding.relevance.accuracy import auc, calibration, estimated_scores, measure_accuracy
from seeding.relevance.encoder import open_encoder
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


def test_a_score_on_the_edge_of_a_band_is_in_the_lower_one():
    scores = np.array([0, 0.2, 0.65, 0.66, 1, np.nan], np.float32)

    bands = calibration(scores, pd.DataFrame({"score": [1, 4, 3, 5, 5, 5]}))

    assert [band["answers"] for band in bands] == [2, 0, 1, 1, 0, 1]
    assert [band["fits"] for band in bands] == [0.5, None, 0, 1, None, 1]


@pytest.mark.realdata
def test_estimates_from_hetrec_agree_with_the_survey(tmp_path, settings):
    corpus, survey = read_dataset(DATA / "hetrec-movielens").corpus, read_survey(DATA)
    training, asked = (survey[survey["part"] == part] for part in ("train", "validation"))
    encoder = open_encoder(settings.TAGSEED_ENCODER, tmp_path)

    alone = measure_accuracy(estimated_scores(corpus, asked, encoder), asked)
    taught = estimated_scores(replace(corpus, judgements=training), asked, encoder)

    assert alone.auc >= 0.77
    assert measure_accuracy(taught, asked).auc >= 0.81
    assert measure_accuracy(taught, asked).mae <= 1
    assert (asked["score"][taught > 0.65] >= 4).mean() > 0.7
