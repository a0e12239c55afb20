from base64 import b64encode

import pytest
from django.test import Client

from experiment.campaigns import status, suppression
from experiment.campaigns.webhooks import PROVIDERS
from experiment.studies.models import Suppression
from tests.jobs import run_due

SECRET = "provider:0123456789abcdef"


def report(kind="HardBounce", secret=SECRET, provider="postmark"):
    record = "SpamComplaint" if kind == "SpamComplaint" else "Bounce"
    return Client(enforce_csrf_checks=True).post(
        f"/anymail/{provider}/tracking/",
        {"RecordType": record, "Type": kind, "Email": "P1@example.org"},
        content_type="application/json",
        headers={"Authorization": f"Basic {b64encode(secret.encode()).decode()}"},
    )


@pytest.mark.parametrize("provider", PROVIDERS)
def test_reports_need_a_configured_secret(db, settings, provider):
    assert report(secret="", provider=provider).status_code == 403
    settings.EMAIL_WEBHOOK_SECRET, settings.MAILGUN_WEBHOOK_SIGNING_KEY = SECRET, "key"
    assert report(secret="provider:wrong", provider=provider).status_code == 403
    assert not Suppression.objects.exists()


def test_bounces_are_undelivered_and_hard_ones_and_complaints_suppress(
    study, mailbox, invite, settings
):
    settings.EMAIL_WEBHOOK_SECRET = SECRET
    invite()
    reasons = []
    for kind in ("SoftBounce", "HardBounce", "SpamComplaint", "HardBounce"):
        assert report(kind).status_code == 200
        entry = suppression.entry_for("p1@example.org")
        reasons.append(entry and entry.reason)

    assert reasons == [None, "bounced", "complained", "complained"]
    assert invite() == {"sent": 5, "failed": 1}
    assert sorted(status.delivered_by_condition(study).values()) == [(3, 2), (3, 3)]
    assert report(provider="sparkpost").status_code == 400


def test_a_soft_bounce_waits_for_a_researcher(study, mailbox, invite, settings, later):
    settings.EMAIL_WEBHOOK_SECRET = SECRET
    invite()

    for _ in range(3):
        report("SoftBounce")
        later(hours=7)
        run_due()

    assert mailbox.addresses.count("p1@example.org") == 1
    assert invite() == {"sent": 5, "uncertain": 1}
