from collections import Counter
from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from experiment.studies import lifecycle
from experiment.studies.enrolment import Sample, enrol, give_addresses
from experiment.studies.withdrawal import withdraw
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.readers.roles.people import Person
from tests.fixtures import people, sample
from tests.jobs import run_due
from tests.previews import Preview, staged_files, upload

LIST = "email,member,name\nann@example.org,m001,Zoë Peña\nbo@example.org,,Bo\n"


@pytest.fixture
def draft(make_study):
    study = make_study(opened=False)
    lifecycle.remove_everyone(study)
    return study


@pytest.fixture
def start(admin_client, draft):
    return lambda **posted: Preview(admin_client, page_url(draft, "enrol"), **posted)


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.TAGSEED_HOME = tmp_path


def enrolled(study, *fields):
    return sorted(study.participants.values_list(*fields, flat=len(fields) == 1))


def drawn(study, listed=None, **sampling):
    return {one.member for one in enrol(study, listed, sample=Sample(**sampling)).participants}


def test_waves_are_drawn_without_replacement(draft):
    everyone = set(sample().folksonomy.members)
    first, second = drawn(draft, size=20, seed=1), drawn(draft, size=20, seed=1)

    assert len(first | second) == 40
    with pytest.raises(InputError, match=f"Only {len(everyone) - 40} people"):
        drawn(draft, size=len(everyone))
    assert drawn(draft) == everyone - first - second


def test_active_since_keeps_those_who_tagged_on_or_after_that_day(draft):
    last = sample().folksonomy.to_frame().groupby("member", observed=True)["time"].max().dt.date
    since = sorted(last)[-10]

    assert drawn(draft, active_since=since) == set(last.index[last >= since])
    with pytest.raises(InputError, match="tagged since"):
        drawn(draft, active_since=date(2100, 1, 1))


def test_the_recorded_seed_repeats_the_draw_in_any_order(draft):
    first = drawn(draft, people(60), size=10)
    wave = draft.waves.get()
    lifecycle.remove_everyone(draft)

    assert wave.population == 60
    assert drawn(draft, people(60)[::-1], size=10, seed=wave.seed) == first


def test_later_waves_keep_arms_within_one_in_each_stratum(draft):
    for wave, size in enumerate([7, 1, 9, 3]):
        enrol(draft, people(size, start=10 * wave) + people(size, False, start=100 + 10 * wave))
        for history, arms in ((True, 5), (False, 4)):
            stratum = draft.participants.filter(has_history=history)
            sizes = Counter(stratum.values_list("condition", flat=True))
            assert len(sizes) == arms
            assert max(sizes.values()) - min(sizes.values()) <= 1


def test_someone_who_withdrew_is_not_enrolled_again(draft):
    (gone,) = people(1)
    withdraw(enrol(draft, [gone]).participants[0])

    again = [Person(gone.email), Person("new@example.org", gone.member)]
    assert not enrol(draft, again).participants
    assert gone.member not in drawn(draft)
    assert give_addresses(draft, [Person(gone.email, "m002")]) == 0


def test_a_list_is_previewed_then_enrolled_and_removed(start, draft):
    preview = start(people=upload("p.csv", LIST))
    outcome = preview.page.context["outcome"]
    assert (len(outcome.enrolled), outcome.with_history, enrolled(draft, "email")) == (2, 1, [])

    preview.press("confirm")

    assert preview.page.redirect_chain[-1][0] == page_url(draft, "people")
    assert enrolled(draft, "email") == ["ann@example.org", "bo@example.org"]
    assert not staged_files()


@pytest.mark.parametrize("top", ["", "Spring list\nlogin,contact\n"])
def test_unknown_or_missing_headers_are_mapped(start, draft, top):
    preview = start(people=upload("p.csv", top + "m001,a@example.org\nm002,b@example.org\n"))

    preview.press("confirm", people__email=1, people__member=0)

    assert enrolled(draft, "member", "email") == [
        ("m001", "a@example.org"),
        ("m002", "b@example.org"),
    ]


def test_confirming_twice_enrols_the_previewed_sample_once(start, draft):
    preview = start(members="", size=12)
    posted, shown = preview.values, preview.page.context["outcome"].enrolled

    preview.press("confirm").press("confirm", **posted)
    run_due()

    assert enrolled(draft, "member") == sorted(person.member for person in shown)
    assert (draft.waves.get().size, lifecycle.obstacle_to_opening(draft)) == (12, "")


def test_a_refused_sample_keeps_the_list_for_another_try(start, draft):
    preview = start(people=upload("p.csv", LIST))

    assert "Only 2 people" in preview.press("confirm", size=3).text
    preview.press("confirm", size=1, seed=0)

    assert (draft.waves.get().seed, draft.participants.count()) == (0, 1)


def test_addresses_alone_can_be_added(start, draft):
    enrol(draft, [Person("", "m001")])
    preview = start(people=upload("p.csv", LIST)).press("update", addresses_only="on")
    assert (preview.page.context["outcome"].addressed, enrolled(draft, "email")) == (1, [""])

    preview.press("confirm")

    assert enrolled(draft, "member", "email") == [("m001", "ann@example.org")]


def test_a_list_that_is_cancelled_or_abandoned_does_not_stay(start, monkeypatch):
    start(people=upload("p.csv", LIST)).press("cancel")
    assert not staged_files()

    start(people=upload("p.csv", LIST))
    later = timezone.now() + timedelta(minutes=61)
    monkeypatch.setattr(timezone, "now", lambda: later)
    run_due()

    assert not staged_files()


def test_lists_need_permission_to_see_addresses_and_samples_do_not(start, draft, admin_user):
    preview = start(people=upload("p.csv", LIST))
    admin_user.is_superuser = False
    admin_user.save()
    admin_user.user_permissions.set(Permission.objects.exclude(codename="see_addresses"))
    draft.researchers.add(admin_user)

    assert preview.press("confirm").page.status_code == 403
    assert preview.reload().page.status_code == 403
    assert start(people=upload("p.csv", LIST)).page.status_code == 403
    start(members="", size=3).press("confirm")
    assert enrolled(draft, "email") == [""] * 3


def test_rule_15_one_address_in_any_letter_case_is_one_person(start, draft):
    start(people=upload("p.csv", "email\nAnn@Example.org\nann@example.ORG\n")).press("confirm")
    start(people=upload("p.csv", "email\nANN@example.org\n")).press("confirm")

    assert enrolled(draft, "email") == ["ann@example.org"]


def test_rule_16_ways_of_saving_change_nothing(start, draft):
    saved = "\ufeff" + ("Our members\n" + LIST.replace(",", ";")).replace("\n", "\r\n")

    start(people=upload("p.csv", saved)).press("confirm")

    assert enrolled(draft, "email", "member") == [
        ("ann@example.org", "m001"),
        ("bo@example.org", ""),
    ]


def test_rule_16_rejected_rows_are_named_and_no_rows_is_an_error(start):
    text = start(people=upload("p.csv", LIST + "x\n" * 7)).text
    assert "lines 4, 5, 6, 7, 8, 9, 10." in text
    assert "Rows rejected</dt><dd>7<" in text

    preview = start(people=upload("p.csv", "email,member\n")).press("confirm")
    assert "has a header but no rows" in preview.text


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_rule_17_accents_survive_in_names(start, draft, encoding):
    preview = start(people=upload("p.csv", LIST, encoding))
    assert "Zoë Peña" in preview.text

    preview.press("confirm")

    assert enrolled(draft, "name") == ["Bo", "Zoë Peña"]
