"""Data sets and studies for tests that use the database."""

import io
import json
import os
import shutil
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.core.management import call_command
from filelock import FileLock

from experiment.catalogue import store
from experiment.catalogue.importing import store_reading
from experiment.catalogue.models import WordNet
from experiment.community import activity
from experiment.jobs import runner
from experiment.studies.launch import launch_study
from seeding import snapshot
from seeding.protocol import Protocol
from seeding.readers.dataset import Reading
from seeding.readers.roles.people import Person
from seeding.sample import load_sample
from seeding.strategies import PAPER_STRATEGIES
from seeding.structured import lexicon as lexicons
from seeding.structured import wordnet as compiling
from tests.services import SeaweedFS

sample = cache(load_sample)
_DATABASES = {"db", "transactional_db", "live_server"}


def stored(corpus, name="films"):
    return store_reading(Reading(corpus, "Test", Counter(), []), name)


def people(count, history=True, start=0):
    members = sample().folksonomy.members
    return [
        Person(f"p{n}@example.org", members[n] if history else "")
        for n in range(start, start + count)
    ]


@pytest.fixture(autouse=True)
def _nothing_from_earlier_tests():
    activity.discard()
    shutil.rmtree(django_settings.TAGSEED_HOME / "uploads", ignore_errors=True)


@pytest.fixture
def dataset(db):
    return stored(sample())


@pytest.fixture
def make_study(dataset):
    def make(size=5, arms=PAPER_STRATEGIES, *, name="study", opened=True, simulated=False, **rules):
        return launch_study(
            name,
            dataset,
            people(size),
            arms,
            opened=opened,
            simulated=simulated,
            protocol=Protocol(**rules),
            seed=7,
            researcher="The tagging lab",
            contact="lab@example.org",
        )[0]

    return make


@pytest.fixture
def study(make_study):
    """Open, with one person in each arm and three pages each."""
    return make_study(tags_per_participant=3)


@pytest.fixture
def participant(study):
    return study.participants.get(condition__strategy="hybrid")


@pytest.fixture(scope="session")
def wordnet_files():
    folder = Path(os.environ.get("TAGSEED_TEST_WORDNET", "/usr/share/wordnet"))
    if not (folder / "data.noun").is_file():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("WordNet is not here; install wordnet-base or set TAGSEED_TEST_WORDNET")
    return folder


@pytest.fixture(scope="session")
def compiled_wordnet(wordnet_files, pytestconfig):
    """Its folder, kept between runs for as long as the compiler stays the same."""
    code = b"".join(Path(module.__file__).read_bytes() for module in (compiling, lexicons))
    kept = pytestconfig.cache.mkdir(f"wordnet-{zlib.crc32(code)}")
    with FileLock(kept / ".lock"):
        if not any(kept.glob("[!.]*")):
            compiled = compiling.compile_wordnet(wordnet_files)
            snapshot.write_lexicon(compiled.arrays, compiled.licence, kept)
    return next(kept.glob("[!.]*"))


@pytest.fixture
def wordnet(compiled_wordnet, request):
    """The real lexicon. In a test that uses the database, it is also installed."""
    if request.node.get_closest_marker("django_db") or _DATABASES & set(request.fixturenames):
        request.getfixturevalue("db")
        if not (folder := store.folder_of(compiled_wordnet.name)).exists():
            shutil.copytree(compiled_wordnet, folder)
        WordNet.objects.create(pk=1, digest=folder.name, words=147_000)
    return snapshot.read_lexicon(compiled_wordnet)


@pytest.fixture
def command(db):
    """Runs a command and gives what it printed, parsed if that was JSON."""

    def run(*arguments):
        call_command(*map(str, arguments), stdout=(out := io.StringIO()))
        return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()

    return run


@pytest.fixture(autouse=True)
def no_heartbeat_inside_a_tests_transaction(request, monkeypatch):
    """Its own connection would wait for that transaction, which waits for the job."""
    mark = request.node.get_closest_marker("django_db")
    if not (mark and mark.kwargs.get("transaction")):
        monkeypatch.setattr(runner, "HEARTBEAT_SECONDS", 3600)


@pytest.fixture(scope="session")
def s3():
    """Only in the run on PostgreSQL and Redis, since once is enough."""
    if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        pytest.skip("set DATABASE_URL and REDIS_URL")
    if not SeaweedFS.installed:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("SeaweedFS's `weed` is not on the PATH")
    with SeaweedFS() as server:
        yield server
