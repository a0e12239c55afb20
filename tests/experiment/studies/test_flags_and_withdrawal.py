import subprocess

import pytest
from django.core import serializers
from django.core.files.base import ContentFile
from django.db import connection

from analytics.models import Analysis
from analytics.results.keeping import report_on
from experiment.storage.files import storage
from experiment.studies import lifecycle, withdrawal
from experiment.studies.enrolment import enrol
from experiment.studies.models import Participant, Suppression, Tally
from experiment.workbench.pages import page_url
from seeding.readers.roles.people import Person
from tests.fixtures import people
from tests.volunteer import Tab


def take_part(person, attentive):
    """Gives the headings seen, with "check" for an attention check."""
    tab, seen = Tab(person.link).submit(), []
    while tab.tiles:
        if "attention check" in tab.text:
            titles = [title.text for title in tab.page.select(".title b")]
            tab.submit([tab.tiles[titles.index(tab.tag)]] if attentive else tab.tiles)
            seen.append("check")
        else:
            tab.submit(tab.tiles[:1])
            seen.append("tag")
    return seen


def test_attention_checks_are_spread_out_flag_and_add_no_application(admin_client, make_study):
    study = make_study(2, ["hybrid"], tags_per_participant=6, attention_checks=2)
    careful, careless = study.participants.order_by("number")

    assert take_part(careful, True) == ["tag", "tag", "check"] * 2 + ["tag", "tag"]
    take_part(careless, False)

    flagged = admin_client.get(page_url(study, "people"), {"group": "flagged"})
    assert list(flagged.context["page"]) == [careless]
    assert "Failed 2 of 2 checks" in flagged.text
    assert report_on(study).result["applications"] == 12


@pytest.mark.parametrize(("limit", "flagged"), [(0, 0), (600, 1)])
def test_speed_is_flagged_below_the_protocols_limit(admin_client, make_study, limit, flagged):
    study = make_study(2, ["hybrid"], tags_per_participant=2, fast_seconds=limit)
    Tab(study.participants.first().link).finish()

    page = admin_client.get(page_url(study, "people"), {"group": "flagged"})

    assert len(page.context["page"]) == flagged


def test_a_movie_can_be_marked_as_not_seen(make_study):
    person = make_study(1, ["hybrid"], mark_unseen=True).participants.get()
    tab = Tab(person.link).submit()
    first, second, *_ = tab.tiles

    tab.submit([first], **{tab.page.select_one(".not-seen input")["name"]: second})

    assert person.tasks.values_list("chosen", "unseen").get(position=1) == ([first], [second])


def test_an_exclusion_needs_a_reason_and_can_be_undone(admin_client, study, participant):
    Tab(participant.link).finish()
    before, url = report_on(study).result, page_url(study, "person", participant.number)

    admin_client.post(url, {"reason": " "})
    assert report_on(study).result == before
    admin_client.post(url, {"reason": "Failed both checks"})
    assert not Analysis.objects.exists()
    arm = report_on(study).result["conditions"]["hybrid"]
    assert (arm["gain"], arm["finished"], arm["excluded"]) == (None, 0, 1)

    admin_client.post(url, {"include": ""})
    assert report_on(study).result == before


def test_withdrawing_erases_the_person_from_results_rows_and_files(make_study):
    study = make_study(2, ["personalized"], tags_per_participant=3)
    stays, leaves = study.participants.order_by("number")
    kept = Tab(stays.link).finish()
    gain = report_on(study).result["gain"]
    Tab(leaves.link).finish(lambda tiles: tiles)
    report_on(study)
    storage.save(f"{study.folder}/0/export.zip", ContentFile(b"answers"))
    lifecycle.close_study(study)

    confirmation = Tab(f"{leaves.link}/withdraw")
    assert leaves.tasks.count() == 3
    assert "cannot be recalled" in confirmation.text
    assert "You have withdrawn" in confirmation.submit().text

    assert not Analysis.objects.exists()
    assert not storage.files_in(study.folder)
    assert not leaves.tasks.exists()
    assert not leaves.responses.exists()
    assert sum(sum(tally.applied.values()) for tally in Tally.objects.all()) == len(kept)
    stored = serializers.serialize("json", [*Participant.objects.all(), *Suppression.objects.all()])
    assert leaves.email not in stored
    assert f'"{leaves.member}"' not in stored
    assert Suppression.objects.get().key == Suppression.key_of(leaves.email.upper())
    result = report_on(study).result
    assert (result["gain"], result["conditions"]["personalized"]["withdrawn"]) == (gain, 1)


def test_an_open_tab_cannot_answer_after_a_withdrawal_and_the_list_cannot_re_enrol(
    admin_client, study, participant
):
    tab = Tab(participant.link).submit()

    admin_client.post(page_url(study, "person", participant.number), {"withdraw": ""})

    assert "You have withdrawn" in tab.submit(tab.tiles).text
    assert not participant.tasks.exists()
    assert enrol(study, people(5)).participants == []


def test_the_default_consent_says_what_cannot_be_recalled(participant):
    assert "already shared or published cannot be recalled" in Tab(participant.link).text


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="of SQLite's files")
def test_a_withdrawn_address_is_gone_from_the_disk(study, settings):
    (person,) = enrol(study, [Person("leaver@example.org")]).participants

    withdrawal.withdraw(person)

    # Another process, since closing a file here would drop this one's locks on it.
    files = list(settings.TAGSEED_HOME.glob("test.sqlite3*"))
    found = subprocess.run(["grep", "-la", "leaver@", *files], capture_output=True, text=True)
    assert (found.returncode, found.stdout) == (1, "")
