import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.management import CommandError

from experiment.catalogue import genomes, store
from experiment.catalogue.models import Dataset, Item, Snapshot
from seeding.protocol import Protocol
from tests.files import write_sample
from tests.realdata import DATA

LOG = """member,item,tag,time
ann,1,Noir,2020-01-02T03:04:05
bob,1,noir,2021-01-01
bob,1,NOIR,2022-01-01
bob,2,,2021-01-01
cy,1,heist,2020-06-01
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "applications.csv").write_text(LOG)
    return tmp_path / "applications.csv"


def test_an_import_says_what_it_kept_and_what_it_skipped(command, log):
    result = command("import_dataset", log, "--name=mine", "--json")

    counts = [result[name] for name in ("applications", "members", "items", "tags", "skipped")]
    assert counts == [3, 3, 1, 2, 2]
    assert len(result["skipped_by_reason"]) == 2
    assert (result["first_time"], result["last_time"]) == (
        "2020-01-02T03:04:05+00:00",
        "2021-01-01T00:00:00+00:00",
    )
    assert Item.objects.get().tags == ["Noir", "heist"]


def test_a_bad_extra_file_imports_nothing(command, log, tmp_path):
    (usage := tmp_path / "clicks.csv").write_text("tag,views,clicks,searches\nnoir,many,1,1\n")

    with pytest.raises(CommandError, match="many"):
        command("import_dataset", log, "--name=mine", "--usage", usage)

    assert not Dataset.objects.exists()


def test_a_name_in_use_and_an_unknown_source_are_explained(command, log):
    command("import_dataset", log, "--name=mine")

    with pytest.raises(CommandError, match="already a data set"):
        command("import_dataset", log, "--name=mine")
    with pytest.raises(CommandError, match="The releases are ml-latest-small"):
        command("import_dataset", "ml-typo", "--name=other")


def test_a_release_is_downloaded_by_name(command, log, tmp_path, settings):
    mirror = tmp_path / "mirror"
    shutil.make_archive(mirror / "movielens" / "ml-10m", "zip", tmp_path, log.name)
    handler = partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        settings.TAGSEED_DOWNLOAD_URL = f"http://127.0.0.1:{server.server_port}"
        try:
            assert command("import_dataset", "ml-10m", "--name=ten", "--json")["applications"] == 3
        finally:
            server.shutdown()


def test_a_genome_is_used_as_it_is_and_an_estimate_is_made_once(command, tmp_path):
    folder = write_sample(tmp_path / "films")
    command("import_dataset", folder, "--name=scored")
    (folder / "relevance.csv").unlink()
    command("import_dataset", folder, "--name=bare")
    scored, bare = (Dataset.named(name).latest_corpus() for name in ("scored", "bare"))

    assert genomes.relevance_for(scored, Protocol()).basis == ""
    estimate = genomes.relevance_for(bare, Protocol())
    assert genomes.relevance_for(bare, Protocol(ideal_above=0.7)) == estimate
    assert genomes.open_candidates(bare, estimate, Protocol()).caveats[0]["kind"] == "estimated"
    assert Snapshot.objects.count() == 4


@pytest.mark.django_db(transaction=True)
def test_deleting_a_data_set_keeps_arrays_that_another_shares(command, log):
    for name in ("one", "two"):
        command("import_dataset", log, "--name", name)
    folder = store.folder_of(Dataset.named("one").latest_corpus().digest)

    store.delete_dataset(Dataset.named("one"))
    assert folder.exists()
    store.delete_dataset(Dataset.named("two"))
    assert not folder.exists()


@pytest.mark.realdata
def test_se7en_is_never_shown_as_seven_samurai(command):
    source, movies = DATA / "hetrec-movielens", DATA / "ml-latest-small" / "movies.csv"
    command("import_dataset", source, "--name=raw")
    command("import_dataset", source, "--name=mended", "--metadata", movies)

    tile = Item.objects.get(external_id="47")

    assert (tile.dataset.name, tile.year, tile.poster, tile.directors) == ("mended", "1995", "", "")
    assert tile.title.startswith("Seven")
    # HetRec has the right title for Blade Runner, and the director of Replikator.
    directors = Item.objects.filter(dataset__name="mended", external_id__in=["2", "541"])
    assert dict(directors.values_list("title", "directors")) == {
        "Jumanji": "Joe Johnston",
        "Blade Runner": "",
    }
