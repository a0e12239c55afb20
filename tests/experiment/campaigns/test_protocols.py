"""What RFC 5321 and the providers' reports ask of a sender."""

import time
from email import message_from_bytes, policy

import pytest
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from experiment.campaigns import letters, sending, status, suppression
from experiment.campaigns.models import Campaign, Message
from experiment.campaigns.smtp import Courier, Outcome, judge
from experiment.campaigns.texts import Letter
from experiment.mail_addresses import spellings, wire_address
from experiment.studies.models import Suppression
from experiment.workbench.pages import page_url

ONE = "p1@example.org"


@pytest.mark.parametrize(
    ("reply", "after_data", "outcome"),
    [
        ("450 4.2.0 Sender address rejected: Greylisted", False, Outcome.DEFERRED),
        ("452 4.2.2 Over quota", False, Outcome.DEFERRED),
        ("552 Exceeded storage allocation", False, Outcome.DEFERRED),
        ("550 5.2.2 Mailbox full", True, Outcome.DEFERRED),
        ("552 5.3.4 Message too big", True, Outcome.REJECTED),
        ("552 Too many recipients", False, Outcome.BUSY),
        ("452 4.3.1 No room", True, Outcome.BUSY),
        ("421 Closing", False, Outcome.BUSY),
    ],
)
def test_replies(reply, after_data, outcome):
    assert judge(int(reply[:3]), reply[4:].encode(), after_data=after_data).outcome is outcome


def test_a_server_that_is_closing_is_not_asked_about_everyone(invitation, mailbox, invite):
    mailbox.on_recipient = lambda address: "421 4.7.0 Try later"
    with pytest.raises(CommandError, match="no more for now"):
        invite()

    assert (len(mailbox.asked), status.totals(invitation)["pending"]) == (5, 6)


def test_the_answer_to_a_message_is_awaited_longer_than_others(mailbox, settings):
    courier = Courier()
    courier.deliver(ONE, b"Subject: First\r\n")
    courier.backend.connection.sock.settimeout(1)
    mailbox.on_data = lambda address: time.sleep(1.2)

    assert courier.deliver(ONE, b"Subject: Second\r\n").outcome is Outcome.ACCEPTED
    courier.close()


@pytest.mark.parametrize("word", ["x" * 3000, "é" * 3000, "long word " * 300 + "end"])
def test_lines_are_short_and_ascii_whatever_the_text(word):
    body = f"{word}\rbare\nends"
    letter = Letter(subject=word, text=body, html=body, unsubscribe="https://example.org/u")

    content = letters.encode(letter, ONE)

    assert all(len(line) <= 998 and line.isascii() for line in content.split(b"\r\n"))
    assert not {*b"\r\n"} & {*content.replace(b"\r\n", b"")}
    assert message_from_bytes(content, policy=policy.default)["Subject"] == word


def test_a_sender_that_loses_the_database_records_its_message_and_sends_no_other(
    invitation, mailbox
):
    outage = []

    def away_once(execute, sql, *rest):
        if len(mailbox.received) == 2 and sql.startswith("UPDATE") and not outage:
            outage.append(sql)
            raise OperationalError("connection lost")
        return execute(sql, *rest)

    Campaign.objects.update(send_at=timezone.now())
    with connection.execute_wrapper(away_once), pytest.raises(OperationalError):
        sending.send_round(invitation)

    assert sorted(Message.objects.values_list("state", flat=True)) == ["pending"] * 4 + ["sent"] * 2
    assert len(mailbox.received) == 2


def test_an_international_domain_stays_the_same_domain():
    assert wire_address("a@straße.example") == "a@xn--strae-oqa.example"
    assert "a@straße.example" in spellings("a@xn--strae-oqa.example")
    assert wire_address("é@example.org") == ""


def sparkpost(kind):
    event = {"type": "bounce", "bounce_class": kind, "raw_rcpt_to": ONE}
    return "sparkpost", [{"msys": {"message_event": event}}]


def listed(provider, **event):
    return provider, [{"email": ONE, **event}]


@pytest.mark.filterwarnings("ignore::anymail.exceptions.AnymailWarning")
@pytest.mark.parametrize(
    ("report", "reason"),
    [
        (listed("sendgrid", event="bounce", type="bounce"), "bounced"),
        (listed("sendgrid", event="bounce", type="blocked"), None),
        (listed("sendgrid", event="dropped", reason="Bounced Address"), "bounced"),
        (listed("sendgrid", event="dropped", reason="Unsubscribed Address"), "unsubscribed"),
        (listed("sendgrid", event="dropped", reason="Spam Reporting Address"), "complained"),
        (listed("mailjet", event="bounce", hard_bounce=True, error=""), "bounced"),
        (listed("mailjet", event="bounce", hard_bounce=False, error="quota exceeded"), None),
        (sparkpost("10"), "bounced"),
        (sparkpost("22"), None),
    ],
)
def test_each_providers_hard_bounces_and_wishes_suppress_and_no_soft_one(
    db, settings, report, reason
):
    settings.EMAIL_WEBHOOK_SECRET = "a:b"
    provider, events = report

    response = Client(headers={"Authorization": "Basic YTpi"}).post(
        f"/anymail/{provider}/tracking/", events, content_type="application/json"
    )

    entry = suppression.entry_for(ONE)
    assert (response.status_code, entry and entry.reason) == (200, reason)


def test_a_soft_bounce_that_may_be_of_other_mail_sends_nothing_again(study, mailbox, invite, later):
    invite()
    invite("--remind")
    assert suppression.record_bounce(ONE, permanent=False) is None

    later(days=6)
    assert suppression.record_bounce("p2@example.org", permanent=False) is None
    assert (invite(), invite("--remind")) == ({"sent": 6}, {"sent": 5, "uncertain": 1})


def test_the_send_button_leaves_out_suppressed_addresses(study, mailbox, admin_client):
    Suppression.add(ONE, Suppression.Reason.UNSUBSCRIBED)

    assert "Send to 5 people now" in admin_client.get(page_url(study, "mail")).text
