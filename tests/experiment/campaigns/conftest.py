from datetime import timedelta

import pytest
from django.utils import timezone

from experiment.campaigns import control, sending
from tests.mailbox import Mailbox


@pytest.fixture
def mailbox(settings):
    with Mailbox() as box:
        settings.EMAIL_URL, settings.EMAIL_HOST = box.url, "127.0.0.1"
        settings.EMAIL_PORT = box.port
        yield box


@pytest.fixture
def study(make_study):
    return make_study(6, ["baseline", "hybrid"], tags_per_participant=2)


@pytest.fixture
def invitation(study):
    return control.campaigns_of(study)[0]


@pytest.fixture
def reminder(study):
    return control.campaigns_of(study)[1]


@pytest.fixture
def invite(command, monkeypatch):
    """Gives the totals that are not zero. The quick retries that it stays for come at once."""
    monkeypatch.setattr(sending, "BACK_OFF", [timedelta(0)] * 2 + sending.BACK_OFF[2:])

    def run(*options):
        result = command("invite", "study", "--json", *options)
        states = ("sent", "failed", "suppressed", "uncertain", "pending")
        return {state: result[state] for state in states if result[state]}

    return run


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(**span):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(**span))

    return move
