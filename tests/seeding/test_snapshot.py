import json

import numpy as np
import pandas as pd
import pytest

from seeding import snapshot
from seeding.errors import InputError
from seeding.sample import load_sample
from tests.corpora import random_corpus


def test_a_corpus_and_its_genome_come_back_whole(tmp_path):
    given = load_sample()

    corpus = snapshot.read_corpus(tmp_path / snapshot.write_corpus(given, tmp_path))
    genome = snapshot.read_genome(tmp_path / snapshot.write_genome(given.genome, tmp_path))

    pd.testing.assert_frame_equal(corpus.folksonomy.to_frame(), given.folksonomy.to_frame())
    pd.testing.assert_frame_equal(corpus.items, given.items, check_names=False)
    np.testing.assert_array_equal(corpus.usage.searches, given.usage.searches)
    np.testing.assert_array_equal(genome.scores.toarray(), given.genome.scores.toarray())
    assert (corpus.provenance, corpus.usage.provenance, genome.provenance) == (
        given.provenance,
        given.usage.provenance,
        given.genome.provenance,
    )


def test_the_name_follows_the_content_and_no_draft_is_left(tmp_path):
    names = [snapshot.write_corpus(random_corpus(seed), tmp_path) for seed in (1, 1, 2)]

    assert names[0] == names[1] != names[2]
    assert {path.name for path in tmp_path.iterdir()} == set(names)


def test_a_newer_format_and_a_missing_folder_are_explained(tmp_path):
    folder = tmp_path / snapshot.write_corpus(random_corpus(1), tmp_path)
    (folder / "manifest.json").write_text(json.dumps({"format": snapshot.FORMAT + 1}))

    with pytest.raises(InputError, match="newer tagseed"):
        snapshot.read_corpus(folder)
    with pytest.raises(InputError, match="TAGSEED_HOME"):
        snapshot.read_corpus(tmp_path / "gone")
