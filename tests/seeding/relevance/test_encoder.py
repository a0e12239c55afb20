import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from django.conf import settings
from huggingface_hub import hf_hub_download

from seeding.errors import InputError
from seeding.relevance.encoder import NETWORK, TOKENIZER, open_encoder
from seeding.relevance.estimate import estimate_genome
from seeding.relevance.signals import gather_evidence
from tests.planted import everything, make_corpus, offerable, planted


@pytest.fixture(scope="module")
def encoder():
    return open_encoder(settings.TAGSEED_ENCODER, settings.TAGSEED_HOME / "meanings")


def test_words_that_mean_alike_are_close(encoder):
    car, automobile, cheese = encoder.encode(["car", "automobile", "cheese"])

    assert car @ car == pytest.approx(1, abs=0.01)
    assert car @ automobile > 0.8 > 0.5 > car @ cheese


def test_a_text_is_encoded_once_whatever_it_holds(encoder):
    texts, steps = ["once", "", "a very long tag " * 100, "東京", "once"], []
    first = encoder.encode(texts)

    again = encoder.encode(texts[::-1], lambda _, step: steps.append(step))

    np.testing.assert_array_equal(again[::-1], first)
    assert steps == []


def test_a_folder_serves_in_place_of_a_name(encoder, tmp_path):
    folder = Path(hf_hub_download(encoder.name, TOKENIZER, local_files_only=True)).parent

    vectors = open_encoder(str(folder), tmp_path).encode(["car"])

    np.testing.assert_allclose(vectors, encoder.encode(["car"]), atol=1e-3)


def test_a_folder_without_an_encoder_or_with_a_broken_one_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"holds tokenizer\.json"):
        open_encoder(str(tmp_path), tmp_path)
    (tmp_path / "onnx").mkdir()
    for name in (TOKENIZER, NETWORK):
        (tmp_path / name).write_text("cut off")
    with pytest.raises(InputError, match="cannot be loaded"):
        open_encoder(str(tmp_path), tmp_path).encode(["car"])


@pytest.mark.parametrize("offline", ["0", "1"])
def test_an_encoder_out_of_reach_is_none(encoder, tmp_path, offline):
    # The hub's client reads its settings once, as it is imported.
    hub = {"HF_ENDPOINT": "http://127.0.0.1:9", "HF_HUB_CACHE": str(tmp_path)}
    script = f"from seeding.relevance.encoder import *; print(open_encoder('{encoder.name}', None))"

    run = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | hub | {"HF_HUB_OFFLINE": offline},
        capture_output=True,
        text=True,
    )

    assert (run.stdout, run.stderr) == ("None\n", "")


def test_another_word_for_a_tag_is_evidence_for_it(encoder):
    words = {"a": "automobile", "b": "cheese", "c": "car"}
    corpus = make_corpus([("m1", *pair) for pair in words.items()] + planted())
    car = corpus.folksonomy.tag_positions(["car"])

    signals = next(gather_evidence(corpus, car, encoder).signals(car)).at(np.arange(3))

    synonym, unrelated, itself = signals["echo"]
    assert synonym > 2 * unrelated
    assert itself == 0


@pytest.mark.parametrize(("tag", "offered"), [("terrible", False), ("shadows", True)])
def test_a_verdict_is_not_offered_however_predictable(encoder, tag, offered):
    rows = [(f"fan{n}", f"noir-{n}", tag) for n in range(15)]

    assert bool(offerable(make_corpus(planted() + rows), tag, encoder)) == offered


def test_the_genome_says_whether_it_had_the_encoder(encoder):
    corpus = make_corpus(planted())

    with_it, without = (
        estimate_genome(corpus, everything(corpus), encoder=one).provenance.note
        for one in (encoder, None)
    )

    assert encoder.name in with_it
    assert "No text encoder" in without
