import numpy as np
import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.tables import bulk

GENOMES = {
    "genome-scores.csv": {
        "genome-scores.csv": "movieId,tagId,relevance\n1,1,0\n1,2,1\n2,1,0.25\n2,2,0.5\n",
        "genome-tags.csv": "tagId,tag\n1,NA\n2,noir\n",
    },
    "tag_relevance.dat": {
        "tag_relevance.dat": "1\t0\t0\n1\t1\t1\n2\t0\t0.25\n2\t1\t0.5\n",
        "tags.dat": "0\tNA\t9\n1\tnoir\t9\n",
        "movies.dat": "1\tFog (1988)\t3\n",
    },
    "scores/tagdl.csv": {
        "scores/tagdl.csv": "tag,item_id,score\nnoir,2,0.5\nnoir,1,1.13\nNA,1,-0.07\nNA,2,0.25\n"
    },
    "mine.csv": {"mine.csv": "Item;Tag;Relevance\n1;noir;1,000\n2;noir;0,500\n2;NA;0,250\n"},
}


@pytest.fixture(params=["small", "large"], autouse=True)
def size(request, monkeypatch):
    """Both ways of reading must agree."""
    if request.param == "large":
        monkeypatch.setattr(bulk, "LARGE_BYTES", 0)


@pytest.mark.parametrize("scores", GENOMES)
def test_every_layout_as_folder_zip_or_file(log, folder, archive, scores):
    unpacked = folder(GENOMES[scores], "it's [a] genome*")
    for path in (unpacked, unpacked / scores, archive(GENOMES[scores])):
        genome = read_dataset(log, relevance=path).corpus.genome
        assert (genome.tags, genome.items) == (["NA", "noir"], ["1", "2"])
        assert genome.scores.toarray().tolist() == [[0, 0.25], [1, 0.5]]
        assert (genome.scores.dtype, genome.provenance.kind) == (np.float32, "observed")


@pytest.mark.parametrize("scores", GENOMES)
def test_a_genome_alone_is_sent_to_the_relevance_option(folder, scores):
    unpacked = folder(GENOMES[scores])
    for path in (unpacked, unpacked / scores):
        with pytest.raises(InputError, match="as its relevance"):
            read_dataset(path)


def test_given_relevance_replaces_the_releases_own(folder, release, write):
    release["genome-scores.csv"] = "never read"
    scores = write("mine.csv", "item,tag,relevance\n3,noir,0.5\n")
    assert read_dataset(folder(release), relevance=scores).corpus.genome.items == ["3"]


def test_repeats_and_blanks_are_counted(log, write):
    scores = write("r.csv", "item,tag,relevance\n1,noir,0.5\n1,Noir,0.75\n2,noir,\n")
    reading = read_dataset(log, relevance=scores)
    assert reading.corpus.genome.scores.toarray().tolist() == [[0.5]]
    assert reading.skipped == {"repeated relevance score": 1, "incomplete relevance row": 1}


def test_a_cut_off_genome_is_pointed_out(folder, release):
    release["genome-scores.csv"] += "3,1,0.5\n"
    assert any("(id 3); it may have been cut off" in n for n in read_dataset(folder(release)).notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,tag,relevance\n1,noir,0.5\n2,noir,1.2\n", "line 3.*between 0 and 1"),
        ("tag,item_id,score\nnoir,1,5\n", "line 2.*between 0 and 1"),
        ("item,tag,relevance\n1,noir,high\n", "line 2: relevance 'high'"),
        ("item,tag,relevance\ntt1,noir,0.5\n", "No item in r.csv"),
        ("item,tag,relevance\n1,17,0.5\n", "No tag in r.csv"),
        ("movieId,tagId,relevance\n1,1,0.5\n", "lacks genome-tags.csv"),
    ],
)
def test_unusable_scores(log, write, text, message):
    with pytest.raises(InputError, match=message):
        read_dataset(log, relevance=write("r.csv", text))
