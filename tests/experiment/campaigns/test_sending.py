import re
from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from experiment.campaigns import control, status, suppression
from experiment.campaigns.models import Message
from experiment.campaigns.smtp import Courier, Outcome
from experiment.jobs.models import Job
from experiment.studies import lifecycle
from experiment.studies.enrolment import enrol
from experiment.studies.models import Suppression
from experiment.studies.schedule import schedule
from experiment.studies.withdrawal import withdraw
from tests.fixtures import people
from tests.installation import free_port
from tests.jobs import run_due
from tests.mailbox import DROP, Mailbox
from tests.volunteer import Tab

EVERYONE = [f"p{n}@example.org" for n in range(6)]
ONE = EVERYONE[2]


def only(address, *replies):
    """A hook that gives these replies to one address, and then behaves."""
    left = list(replies)
    return lambda asked: left.pop(0) if asked == address and left else None


def test_everyone_gets_their_own_link_once_and_later_waves_follow(study, mailbox, invite):
    assert invite() == invite() == {"sent": 6}
    enrol(study, people(2, start=6))

    assert invite() == {"sent": 8}
    assert len(mailbox.addresses) == 8
    for person in study.participants.all():
        assert mailbox.link_of(person.email) == person.link
        html = mailbox.mail_to(person.email).get_body(["html"]).get_content()
        assert f'href="{person.link}"' in html
        assert "<img" not in html


def test_without_a_server_mail_is_kept_and_goes_when_there_is_one(study, invite, request, later):
    assert invite() == {"pending": 6}
    run_due()
    assert set(status.delivered_by_condition(study).values()) == {(0, 0)}

    mailbox = request.getfixturevalue("mailbox")
    later(minutes=1)
    run_due()

    assert sorted(mailbox.addresses) == EVERYONE


def test_a_connection_dropped_before_the_message_is_tried_again(study, mailbox, invite):
    mailbox.on_recipient = only(ONE, DROP)
    assert invite() == {"sent": 6}
    assert sorted(mailbox.addresses) == EVERYONE


def test_one_dropped_after_the_message_waits_for_a_decision(invitation, mailbox, invite):
    mailbox.on_data = only(ONE, DROP)

    assert invite() == invite() == {"sent": 5, "uncertain": 1}
    assert sorted(mailbox.addresses) == EVERYONE
    assert invite("--remind") == {"sent": 5}
    assert "Decide" in status.mail_health(invitation.study)[0]["problem"]


def test_temporary_refusals_are_retried_ever_more_slowly(study, mailbox, invite, later):
    mailbox.on_recipient = only(ONE, *["451 4.7.1 Greylisted"] * 4)
    assert invite() == {"sent": 5, "pending": 1}

    tries = []
    for minutes in (0, 2, 2, 4):
        later(minutes=minutes)
        run_due()
        tries.append(mailbox.asked.count(ONE))

    assert tries == [3, 4, 4, 5]
    assert sorted(mailbox.addresses) == EVERYONE


def test_days_of_temporary_refusals_fail_without_suppressing(study, mailbox, invite, later):
    mailbox.on_recipient = only(ONE, *["452 Full"] * 99)
    invite()
    for _ in range(19):
        later(hours=7)
        run_due()

    assert invite() == {"sent": 5, "failed": 1}
    assert not Suppression.objects.exists()


def test_a_permanent_refusal_suppresses_the_address_in_every_study(
    study, make_study, mailbox, invite, command, caplog
):
    mailbox.on_recipient = only(ONE, f"550 5.1.1 <{ONE}>: p2 unknown in relay recipient table")
    assert invite() == {"sent": 5, "failed": 1}
    assert sorted(status.delivered_by_condition(study).values()) == [(3, 2), (3, 3)]

    make_study(3, ["hybrid"], name="next")
    assert command("invite", "next", "--json")["suppressed"] == 1
    assert mailbox.asked.count(ONE) == 1
    assert not re.search(r"p\d|@|[0-9a-f]{32}", str(list(Message.objects.values_list())))
    assert not [record for record in caplog.records if record.name != "mail.log"]


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("on_sender", "530 5.7.0 Authentication required"),
        ("on_sender", "550 No such sender"),
        ("on_sender", DROP),
        ("on_recipient", "554 5.7.1 Access denied"),
        ("on_recipient", "550 Relaying not permitted"),
        ("on_recipient", "550 Administrative prohibition"),
        ("on_recipient", "553 5.1.8 Domain does not exist"),
        ("on_data", "554 Transaction failed"),
    ],
)
def test_a_fault_of_ours_fails_and_suppresses_nobody(invitation, mailbox, invite, step, reply):
    setattr(mailbox, step, lambda address: reply)
    with pytest.raises(CommandError, match="EMAIL_URL"):
        invite()
    assert status.totals(invitation)["pending"] == 6

    setattr(mailbox, step, lambda address: None)
    assert invite() == {"sent": 6}
    assert not Suppression.objects.exists()


def test_the_worker_carries_on_when_the_server_is_back(study, mailbox, invite, settings, later):
    settings.EMAIL_PORT = free_port()
    with pytest.raises(CommandError, match="Cannot use the mail server"):
        invite()
    run_due()

    settings.EMAIL_PORT = mailbox.port
    later(minutes=1)
    run_due()

    assert sorted(mailbox.addresses) == EVERYONE
    assert status.mail_health(study)[0]["problem"] == ""


def test_the_login_is_used_and_a_wrong_one_is_named(study, invite, settings):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    with Mailbox(authenticator=check, auth_require_tls=False) as box:
        settings.EMAIL_URL, settings.EMAIL_HOST = box.url, "127.0.0.1"
        settings.EMAIL_PORT, settings.EMAIL_HOST_USER = box.port, "lab"
        settings.EMAIL_HOST_PASSWORD = "wrong"
        with pytest.raises(CommandError, match="refused the login"):
            invite()
        settings.EMAIL_HOST_PASSWORD = "right"
        assert invite() == {"sent": 6}


def test_a_line_with_only_a_full_stop_does_not_end_the_message(mailbox):
    courier, content = Courier(), b"Subject: x\r\n\r\n.\r\nafter\r\n"
    assert courier.deliver(ONE, content).outcome is Outcome.ACCEPTED
    courier.close()
    assert mailbox.received == [(ONE, content)]


def test_one_reminder_goes_to_the_unfinished_and_resumes_their_page(study, mailbox, invite):
    assert invite("--remind") == {}
    invite()
    finished, declined, gone, begun = (study.participants.get(email=one) for one in EVERYONE[:4])
    Tab(finished.link).finish()
    Tab(declined.link).submit(decline="1")
    withdraw(gone)
    second_tag = Tab(begun.link).submit().submit().tag
    mailbox.received.clear()

    assert invite("--remind") == invite("--remind") == {"sent": 3}
    assert sorted(mailbox.addresses) == EVERYONE[3:]
    assert Tab(mailbox.link_of(begun.email)).tag == second_tag


def test_who_may_be_written_to_is_checked_at_sending_time(study, reminder, mailbox, invite, later):
    invite()
    control.plan(reminder, None, per_hour=1)
    control.send_now(reminder)
    run_due()
    waiting = [one.participant for one in reminder.messages.filter(state="pending")]
    assert len(waiting) == 5

    Tab(waiting[0].link).finish()
    withdraw(waiting[1])
    Client().post(suppression.unsubscribe_link(waiting[2]))
    for _ in range(3):
        later(hours=1)
        run_due()

    assert invite("--remind") == {"sent": 3, "suppressed": 3}
    assert sorted(mailbox.addresses[7:]) == sorted(one.email for one in waiting[3:])


def test_automatic_reminders_count_from_each_invitation(study, reminder, mailbox, invite, later):
    control.plan(reminder, None, None, days_after=3)
    invite()
    later(days=2)
    enrol(study, people(1, start=6))
    invite()

    sent = []
    for _ in range(4):
        run_due()
        sent.append(status.totals(reminder)["sent"])
        later(days=1, minutes=1)

    assert sent == [0, 6, 6, 7]
    assert not Job.objects.filter(state__in=Job.UNFINISHED).exists()


def test_pausing_holds_the_rest_until_resumed(invitation, mailbox, invite, later):
    control.plan(invitation, None, per_hour=60)
    control.send_now(invitation)
    run_due()
    control.pause(invitation)
    later(hours=1)
    run_due()
    with pytest.raises(CommandError, match="paused"):
        invite()
    assert len(mailbox.addresses) == 1

    control.plan(invitation, None, None)
    control.resume(invitation)
    run_due()
    assert sorted(mailbox.addresses) == EVERYONE


def test_a_closed_study_sends_nothing(study, invitation, mailbox, invite, later):
    control.plan(invitation, timezone.now() + timedelta(hours=1), None)
    lifecycle.close_study(study)
    later(hours=2)
    run_due()

    with pytest.raises(CommandError, match="closed"):
        invite()
    assert mailbox.asked == []


def test_a_drafts_mail_goes_when_it_opens_on_schedule(make_study, mailbox, invite, later):
    study = make_study(2, ["hybrid"], opened=False)
    with pytest.raises(CommandError, match="draft"):
        invite()
    control.send_now(control.campaigns_of(study)[0])
    schedule(study, timezone.now() + timedelta(days=9), None, "UTC")
    run_due()
    assert mailbox.asked == []

    for step in ({"days": 9}, {"minutes": 1}):
        later(**step)
        run_due()
    assert len(mailbox.addresses) == 2


def test_long_overdue_mail_waits_for_confirmation(invitation, mailbox, invite, later):
    control.plan(invitation, timezone.now() + timedelta(hours=1), None)
    later(days=10)
    run_due()

    assert status.mail_health(invitation.study)[0]["state"] == "overdue"
    with pytest.raises(CommandError, match="--overdue"):
        invite()
    assert mailbox.asked == []
    assert invite("--overdue") == {"sent": 6}


def test_one_click_is_not_offered_without_https(study, mailbox, invite, settings):
    settings.TAGSEED_URL = "http://study.example.org"
    invite()

    mail = mailbox.mail_to(ONE)
    assert mail["List-Unsubscribe"].startswith("<http://study.example.org/")
    assert "List-Unsubscribe-Post" not in mail


def test_one_click_unsubscribes_and_a_scanner_does_not(study, mailbox, invite, settings):
    settings.TAGSEED_URL = f"https://{'a-long-name.' * 6}example.org"
    invite()
    person = study.participants.get(email=ONE)
    raw = dict(mailbox.received)[ONE].decode()
    link = re.search(r"\r\nList-Unsubscribe: <(\S+)>\r\n", raw)[1]
    assert "\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in raw
    assert all(link in part.get_content() for part in mailbox.mail_to(ONE).iter_parts())
    assert person.token not in link

    stranger, path = Client(enforce_csrf_checks=True), link.removeprefix(settings.TAGSEED_URL)
    assert stranger.get(path).status_code == stranger.head(path).status_code == 200
    for wrong in (person.token, f"{person.pk:08x}{'0' * 24}", "example"):
        assert stranger.post(f"/unsubscribe/{wrong}").status_code == 404
    assert not Suppression.objects.exists()

    for _ in range(2):
        response = stranger.post(path, {"List-Unsubscribe": "One-Click"})
        assert (response.status_code, dict(response.cookies)) == (200, {})
    assert "You are unsubscribed" in response.text
    assert invite("--remind") == {"sent": 5, "suppressed": 1}


@pytest.mark.parametrize("address", ["p0@example.org", "p5@example.org"])
def test_a_bare_refusal_suppresses_once_the_server_has_taken_others(
    study, mailbox, invite, address
):
    mailbox.on_recipient = only(address, "550 No")

    assert invite() == {"sent": 5, "failed": 1}
    assert Suppression.objects.get().key == Suppression.key_of(address)


def test_automatic_reminders_that_fall_due_together_send_one(
    study, reminder, mailbox, invite, later
):
    invite()
    later(days=1, hours=1)
    control.add_reminder(study, 2)
    for campaign in control.campaigns_of(study)[1:]:
        control.plan(campaign, None, None, days_after=1)

    run_due()

    assert mailbox.addresses.count(ONE) == 2


def test_replies_go_to_the_address_within_the_contact(study, mailbox, invite):
    study.contact = "The lab, room 4 (lab@example.org)."
    study.save()

    invite()

    assert mailbox.mail_to(ONE)["Reply-To"] == "lab@example.org"
