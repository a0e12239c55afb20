from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import Permission, User
from django.urls import reverse
from django.utils import timezone

from experiment.campaigns import control, status, suppression
from experiment.studies.lifecycle import clone_study
from experiment.studies.models import Study, Suppression
from experiment.workbench.pages import page_url
from tests.jobs import run_due
from tests.mailbox import DROP

MAIL_PAGE = reverse("admin:campaigns_campaign_changelist")


def test_a_researcher_edits_tests_and_sends(admin_client, study, mailbox):
    page = page_url(study, "mail_text", 0)
    refused = admin_client.post(page, {"subject": "Hi", "body": "My words {{ nope }}"})
    assert "not a merge field" in refused.text
    assert "My words" in refused.text

    wording = {"subject": "Help, {{ name }}", "body": "**Please** [go]({{ link }})"}
    admin_client.post(page, wording | {"test": "", "to": "me@example.org"})
    assert mailbox.mail_to("me@example.org")["Subject"] == "[Test] Help, there"
    assert mailbox.link_of("me@example.org").endswith("/s/example")
    assert study.participants.get(number=4).link in admin_client.get(f"{page}?for=P0004").text

    assert "Send to 6 people now" in admin_client.get(page_url(study, "mail")).text
    for _ in range(2):
        admin_client.post(page_url(study, "mail"), {"campaign": 0, "send": ""})
        admin_client.post(page_url(study, "mail"), {"campaign": 2, "add": ""})
        run_due()
    assert len(mailbox.addresses) == 7
    clone = clone_study(study, "again", study.dataset)
    assert [one.subject for one in control.campaigns_of(clone)][:1] == [wording["subject"]]
    assert clone.campaigns.count() == 3


@pytest.mark.parametrize(
    ("zone", "hour"), [("UTC", 12), ("Europe/London", 11), ("America/Chicago", 17)]
)
def test_saving_the_timing_twice_never_shifts_it(admin_client, study, invitation, zone, hour):
    Study.objects.update(time_zone=zone)
    page, typed = page_url(study, "mail_timing", 0), "2099-07-01T12:00"
    for _ in range(2):
        admin_client.post(page, {"send_at": typed})
        shown = BeautifulSoup(admin_client.get(page).text, "html.parser")
        typed = shown.find(id="id_send_at")["value"]
        invitation.refresh_from_db()
        assert invitation.send_at == datetime(2099, 7, 1, hour, tzinfo=UTC)
    assert "has passed" in admin_client.post(page, {"send_at": "2020-01-01T12:00"}).text


def test_a_researcher_decides_on_the_uncertain(admin_client, study, invitation, mailbox, invite):
    mailbox.on_data = lambda address: DROP if len(mailbox.received) < 2 else None
    invite()
    first, second = invitation.messages.filter(state="uncertain")
    page = page_url(study, "mail_messages", 0) + "?state=uncertain"
    assert "Count as sent" in admin_client.get(page).text

    for decision in ({"again": first.pk}, {"count": second.pk}) * 2:
        admin_client.post(page, decision)
        run_due()

    assert status.totals(invitation)["sent"] == 6
    assert mailbox.addresses[6:] == [first.participant.email]


def test_a_researcher_confirms_late_mail(admin_client, study, invitation, mailbox, later):
    control.plan(invitation, timezone.now() + timedelta(hours=1), None)
    later(days=5)
    run_due()
    assert "Send the late mail" in admin_client.get(page_url(study, "mail")).text

    admin_client.post(page_url(study, "mail"), {"campaign": 0, "confirm": ""})
    run_due()
    assert len(mailbox.addresses) == 6


def test_addresses_names_and_links_need_their_permission(client, study, mailbox, invite):
    study.participants.update(name="Wilhelmina")
    invite()
    user = User.objects.create_user("colleague", is_staff=True)
    user.user_permissions.set(
        Permission.objects.filter(codename__in=["view_study", "change_study"])
    )
    study.researchers.add(user)
    client.force_login(user)
    person = study.participants.get(number=1)
    secrets = (person.email, person.token, person.name, suppression.unsubscribe_link(person))

    pages = [page_url(study, name, 0) for name in ("mail_text", "mail_messages")]
    for page in (*pages, page_url(study, "mail"), MAIL_PAGE):
        response = client.get(page)
        assert response.status_code == 200
        assert not [secret for secret in secrets if secret in response.text]
    assert "Nobody with an address" in client.get(pages[0], {"for": person.email}).text
    assert client.post(MAIL_PAGE, {"address": person.email}).status_code == 403


def test_the_mail_page_says_what_to_set_and_tests_it(admin_client, request):
    assert "EMAIL_URL is not set" in admin_client.get(MAIL_PAGE).text
    mailbox, test = request.getfixturevalue("mailbox"), {"test": "", "to": "me@example.org"}
    assert "Sending works" in admin_client.post(MAIL_PAGE, test, follow=True).text
    assert mailbox.addresses == ["me@example.org"]

    mailbox.on_sender = lambda address: "550 Not yours"
    assert "Check EMAIL_FROM" in admin_client.post(MAIL_PAGE, test).text


def test_a_bounce_can_be_lifted_and_a_persons_own_wish_cannot(admin_client):
    Suppression.add("bounced@example.org", "bounced")
    admin_client.post(MAIL_PAGE, {"address": "Asked@example.org", "add": ""})
    assert suppression.entry_for("asked@example.org").reason == "added"
    Suppression.add("asked@example.org", "unsubscribed")

    for name in ("bounced", "asked"):
        admin_client.post(MAIL_PAGE, {"address": f"{name}@example.org", "lift": ""})

    assert list(Suppression.objects.values_list("reason", flat=True)) == ["unsubscribed"]
