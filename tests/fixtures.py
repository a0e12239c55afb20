"""Data sets and studies for tests that use the database."""

import io
import json
from collections import Counter
from functools import cache

import pytest
from django.core.management import call_command

from experiment.catalogue.importing import store_reading
from experiment.community import activity
from experiment.jobs import runner
from experiment.studies.launch import launch_study
from seeding.protocol import PAPER_STRATEGIES, Protocol
from seeding.readers.dataset import Reading
from seeding.readers.people import Person
from seeding.sample import load_sample

sample = cache(load_sample)


def stored(corpus, name="films"):
    return store_reading(Reading(corpus, "Test", Counter(), []), name)


def people(count, history=True, start=0):
    members = sample().folksonomy.members
    return [
        Person(f"p{n}@example.org", members[n] if history else "")
        for n in range(start, start + count)
    ]


@pytest.fixture(autouse=True)
def _no_counts_from_earlier_tests():
    activity.discard()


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
