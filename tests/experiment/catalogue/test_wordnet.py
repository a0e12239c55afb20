import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError

from experiment.catalogue import store
from experiment.catalogue.models import Snapshot, WordNet
from experiment.catalogue.values import tag_values
from experiment.catalogue.wordnet import lexicon
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.structured.wordnet import FILES
from tests.fixtures import stored
from tests.jobs import run_due
from tests.posting import NOW, corpus_from

# Invented entries in WordNet's format, as compiling the real files takes seconds.
SMALL = {
    "data.noun": (
        "1 07 n 02 chromatic_color 0 achromatic_color 0 001 ~ 2 n 0000 | a gloss\n"
        "2 07 n 01 teal 0 000 | a gloss\n"
        "3 28 n 01 time_of_day 0 000 | a gloss\n"
    ),
    "index.noun": (
        "achromatic_color n 1 0 1 0 1\nchromatic_color n 1 0 1 0 1\n"
        "teal n 1 0 1 0 2\ntime_of_day n 1 0 1 0 3\n"
    ),
    "data.adj": "1 00 a 02 chromatic 0 achromatic 0 000 | a gloss\n",
    "index.adj": "achromatic a 1 0 1 0 1\nchromatic a 1 0 1 0 1\n",
    "data.adv": "  1 The licence\n",
}


@pytest.fixture
def folder(tmp_path):
    """Laid out as Princeton's archive is."""
    (files := tmp_path / "WordNet-3.0" / "dict").mkdir(parents=True)
    for name in FILES:
        (files / name).write_text(SMALL.get(name, ""))
    return files


@pytest.fixture
def mirror(tmp_path, settings):
    (served := tmp_path / "mirror" / "3.0").mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=served.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        settings.TAGSEED_DOWNLOAD_URL = f"http://127.0.0.1:{server.server_port}"
        yield served
        server.shutdown()


def packed(folder, into, form):
    return Path(shutil.make_archive(into / "WordNet-3.0", form, folder.parents[1], "WordNet-3.0"))


def test_every_kind_of_source_gives_the_same_wordnet(command, folder, mirror, tmp_path):
    assert lexicon() is None
    packed(folder, mirror, "gztar")
    archives = [packed(folder, tmp_path, form) for form in ("zip", "bztar")]
    sources = [(), (folder,), (folder.parent,), *((archive,) for archive in archives)]

    digests = {command("install_wordnet", *source, "--json")["digest"] for source in sources}

    assert digests == {WordNet.objects.get().digest}
    assert lexicon().can_be_colour("teal")
    assert "The licence" in (store.folder_of(digests.pop()) / "manifest.json").read_text()


def test_a_bad_source_is_refused_and_the_installed_one_stays(command, folder, mirror, tmp_path):
    def refused(words, *source):
        with pytest.raises(CommandError, match=words):
            command("install_wordnet", *source)

    command("install_wordnet", folder)
    refused("Could not download")
    archive = packed(folder, mirror, "gztar")
    archive.write_bytes(archive.read_bytes()[:-80])
    refused("Cannot read|Could not download")
    refused("Cannot read", tmp_path / "absent")
    refused("Cannot read", folder / "data.noun")
    (folder / "data.noun").write_text(SMALL["data.noun"][:30])
    refused("damaged", folder)
    (folder / "index.verb").unlink()
    refused(r"lacks WordNet's index\.verb", folder)
    assert lexicon().knows("teal")


def test_a_superuser_installs_it_from_the_page_that_lacks_it(admin_client, dataset, folder):
    words, install = page_url(dataset, "words"), page_url(dataset, "wordnet")
    admin_client.get(words)
    run_due()
    assert install in admin_client.get(words).text

    admin_client.post(install, {"source": folder / "absent"})
    run_due()
    assert "Cannot read" in admin_client.get(install).text
    for _ in range(2):
        admin_client.post(install, {"source": folder})
    run_due()

    assert "WordNet is installed, with 6 words" in admin_client.get(install).text
    assert "Classify the tags of films" in admin_client.get(words).text


def test_other_researchers_may_not_install_it(client, dataset, folder):
    guest = User.objects.create_user("guest", is_staff=True)
    guest.user_permissions.set(Permission.objects.filter(codename__endswith="_dataset"))
    dataset.researchers.add(guest)
    client.force_login(guest)

    assert client.post(page_url(dataset, "wordnet"), {"source": folder}).status_code == 403
    assert not Job.objects.exists()


def test_requests_get_the_last_values_while_a_job_renews_them(command, folder):
    dataset = stored(corpus_from([("ann", "1", ["teal"], NOW)]))
    assert tag_values(dataset) is tag_values(dataset) is None
    run_due()
    before = tag_values(dataset)
    assert Job.objects.count() == 1

    command("install_wordnet", folder)
    assert tag_values(dataset) is before
    run_due()

    assert np.isnan(before.of(["teal"], "uniqueness"))
    assert tag_values(dataset).of(["teal"], "uniqueness") == 1
    assert dataset.snapshots.filter(kind=Snapshot.Kind.VALUES).count() == 2
