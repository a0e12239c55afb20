import csv
import io
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import CommandError
from django.utils import timezone

from analytics.models import LastingEffect
from experiment.catalogue.logs import add_log
from experiment.community.models import Activity, Member, Showing, Site, Trial
from experiment.community.tagging import apply_tags
from experiment.studies import lifecycle, publishing, withdrawal
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.folksonomy import build_folksonomy, tag_key
from seeding.readers.tables.intake import Intake
from tests.fixtures import sample, stored
from tests.jobs import publish, run_due
from tests.volunteer import Tab

NOW = timezone.now()
OPENED, PUBLISHED = NOW - timedelta(20), NOW - timedelta(12)
BEFORE = [OPENED.date() - timedelta(n) for n in range(1, 8)]
AFTER = [PUBLISHED.date() + timedelta(n) for n in range(3, 10)]


@pytest.fixture
def past(make_study):
    """Closed some weeks ago. Three people applied six tags, and a fourth never came."""
    study = make_study(4, ["hybrid"], tags_per_participant=6)
    for person in study.participants.filter(number__lt=4):
        Tab(person.link).answer_pages()
    lifecycle.close_study(study)
    Study.objects.update(opened_at=OPENED, closed_at=OPENED + timedelta(2))
    return Study.objects.get()


def publish_in_the_past(study):
    publish(study)
    Study.objects.update(published_at=PUBLISHED)
    publishing.published_applications(study).update(time=PUBLISHED)


def seeded_in(study):
    return sorted(map(tag_key, publishing.preview(study).items))


def visits(study):
    """Each tag is clicked twice a day, but seeded ones six times after publication."""
    seeded, keys = seeded_in(study), sample().folksonomy.keys
    return [
        (day, key, 6 if key in seeded and day in AFTER else 2)
        for day in BEFORE + AFTER
        for key in {*seeded, *keys[:40]}
    ]


def log(study, rows, **fields):
    shared = {"dataset": study.dataset, "kind": "click", "member": "reader"} | fields
    Activity.objects.bulk_create(
        Activity(day=day, key=key, count=count, **shared) for day, key, count in rows
    )


def finding(result, measure, days=7):
    return next(f for f in result["findings"] if (f["measure"], f["days"]) == (measure, days))


def test_only_what_others_did_of_their_own_accord_counts(command, past):
    publish_in_the_past(past)
    ann, bob, cy, absent = past.participants.order_by("number")
    site = Site.objects.create(dataset=past.dataset, slug="films", title="Films")
    for person in (bob, cy):
        Member.objects.create(site=site, external_id=f"new-{person}", email=person.email)
    withdrawal.withdraw(cy)
    log(past, visits(past))
    key = seeded_in(past)[0]
    for member in (ann.member, cy.member, f"new-{bob}", f"new-{cy}"):
        log(past, [(AFTER[0], key, 1000)], member=member)
    log(past, [(AFTER[0], key, 500)], prompted=True)
    log(past, [(AFTER[0], key, 1)], member=absent.member)
    item = sample().folksonomy.items[0]
    made = [(f"m{n}", item, key, OPENED + timedelta(n)) for n in range(-8, 20)]
    apply_tags(past.dataset_id, made, "site")

    result = command("persistence", "study", "--json")

    clicks = finding(result, "click")["matched"]
    assert (clicks["before"], clicks["after"]) == ([84, 252], [253, 252])
    assert result["summary"][0].endswith("seeded tags gained on similar tags in clicks.")
    assert finding(result, "application")["unseeded"]["after"][0] == 7
    assert {"measure": "click", "group": "seeded", "before": 0, "after": 500} in result["prompted"]
    daily = dict(zip(result["days"], result["series"]["click"]["seeded"], strict=True))
    assert (daily[str(BEFORE[0])], daily[str(AFTER[1])], daily[result["days"][0]]) == (2, 6, None)
    applied = result["series"]["application"]["seeded"][result["days"].index(str(PUBLISHED.date()))]
    assert applied == pytest.approx(1 / 6, abs=1e-4)
    assert "applications and views: a test needs 20 in the two windows" in " ".join(result["notes"])


def suggest(study, split, when):
    Showing.objects.create(
        dataset=study.dataset, item=str(when), split=split, place=1, tags_before=0, shown_at=when
    )


@pytest.mark.parametrize("earlier", ["mp-r", None])
def test_no_effect_is_claimed_across_a_change_of_suggestions(command, past, tmp_path, earlier):
    publish_in_the_past(past)
    log(past, visits(past))
    if earlier:
        suggest(past, earlier, OPENED - timedelta(2))
    suggest(past, "act-r", PUBLISHED + timedelta(4))

    result = command("persistence", "study", "--json", "--tables", tmp_path)

    what = f"{earlier or 'none'} in the earlier window, act-r in the later"
    assert result["summary"][0].startswith("Cannot tell")
    assert what in result["summary"][1]
    assert what in (tmp_path / "matched.tex").read_text()
    clicks = finding(result, "click")["matched"]
    assert (clicks["change"], clicks["effect"], clicks["p"]) == ([2, 0], None, None)


def test_windows_with_the_same_suggestions_are_still_compared(command, past):
    Study.objects.update(opened_at=OPENED - timedelta(7))
    publish_in_the_past(past)
    Study.objects.update(published_at=PUBLISHED - timedelta(7))
    days = [OPENED.date() + timedelta(n) for n in range(-22, 20)]
    log(
        past,
        [
            (day, key, 2)
            for day in days
            for key in {*seeded_in(past), *sample().folksonomy.keys[:40]}
        ],
    )
    for split, day in [("mp-r", -18), ("act-r", -9), ("act-r", 6)]:
        suggest(past, split, OPENED + timedelta(day))

    result = command("persistence", "study", "--json")

    assert finding(result, "click")["main"]
    assert finding(result, "click")["matched"]["effect"] == pytest.approx(0)
    assert finding(result, "click", 14)["matched"]["effect"] is None
    assert "No effect is given for windows of 14 days" in result["summary"][-1]


@pytest.mark.parametrize("tried", [1, 6])
def test_tags_that_a_trial_also_seeded_are_in_neither_group(command, past, tried):
    publish_in_the_past(past)
    log(past, visits(past))
    alone = command("persistence", "study", "--json")["tags"]
    other = next(key for key in sample().folksonomy.keys if key not in seeded_in(past))
    trial = Trial.objects.create(dataset=past.dataset, seed=0, started_at=PUBLISHED)
    for key in (*seeded_in(past)[:tried], other):
        trial.tags.create(key=key, place=0, seeded=True, ideal=1, ideal_current=0)

    result = command("persistence", "study", "--json")

    assert result["tags"] == {"seeded": 6 - tried, "unseeded": alone["unseeded"] - 1}
    assert f"Left out: {tried} tag" in " ".join(result["notes"])


def test_scores_are_worked_out_again_with_the_published_applications(command, past):
    publish_in_the_past(past)
    log(past, visits(past))
    log(past, [(day, key, 10 * count) for day, key, count in visits(past)], kind="view")
    picks = past.conditions.get().seed_sets.get().picks[:6]
    ranked = command("seed_tags", "films", "--strategy", "potential", "--top", 999, "--json")
    potentials = [one["score"] for one in ranked["tags"] if one["tag"] in {p[0] for p in picks}]

    result = command("persistence", "study", "--json")

    scores = {(row["score"], row["group"]): row for row in result["scores"]}
    assert scores["potential", "seeded"]["before"] == pytest.approx(pd.Series(potentials).median())
    assert scores["potential", "seeded"]["fell"] == scores["opportunity_gap", "seeded"]["fell"] == 6
    assert scores["potential", "unseeded"]["fell"] == scores["potential", "unseeded"]["rose"] == 0


def test_a_site_elsewhere_is_measured_from_a_later_import(command, past, tmp_path):
    pairs = [(tag, item) for tag, items in publishing.preview(past).items.items() for item in items]
    added = [("robot", item, tag, PUBLISHED.replace(tzinfo=None)) for tag, item in pairs]
    added += [("fan", *added[0][1:3], pd.Timestamp(AFTER[0]))]
    frame = sample().folksonomy.to_frame()
    frame = pd.concat([frame, pd.DataFrame(added, columns=frame.columns)], ignore_index=True)
    folksonomy, _ = build_folksonomy(frame, sample().folksonomy.items)
    later = stored(replace(sample(), folksonomy=folksonomy), "later")
    events = [(key, "click", day) for day, key, count in visits(past) for _ in range(count)]
    with (path := tmp_path / "usage.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("tag", "event", "time"), *events])
    add_log(later, path, Intake())
    publishing.published_elsewhere(past, PUBLISHED.date(), later)

    result = command("persistence", "study", "--json", "--tables", tmp_path / "out")

    assert finding(result, "click")["unseeded"]["change"] == [2, 0]
    assert Counter(filter(None, result["series"]["application"]["seeded"])) == {0.16667: 1}
    assert "100% of the activity names no member" in " ".join(result["notes"])
    assert r"Clicks & $7$ & $+200.0\%$" in (tmp_path / "out/table_5_change.tex").read_text()


def test_too_little_data_says_how_much_is_missing(command, past):
    with pytest.raises(CommandError, match="not published"):
        command("persistence", "study")
    publish(past)
    assert "Clicks, searches and views: there is no dated log" in command("persistence", "study")

    log(past, [(day, "noir", 1) for day in BEFORE])
    said = command("persistence", "study")

    start = timezone.now().date() + timedelta(3)
    assert "too little data" in said
    assert f"needs 7 more days from {start} on. Come back on {start + timedelta(7)}." in said


def test_a_log_in_its_first_day_is_short_of_days_not_absent(command, past):
    publish_in_the_past(past)
    log(past, [(timezone.now().date(), "noir", 1)])

    said = " ".join(command("persistence", "study", "--json")["notes"])

    assert "views: for windows of 7 days, the log needs 7 more days before the study" in said
    assert "views: there is no dated log" not in said


@pytest.mark.django_db(transaction=True)
def test_the_page_is_computed_by_a_job_and_follows_a_withdrawal(admin_client, past):
    publish_in_the_past(past)
    log(past, visits(past))
    url = page_url(past, "lasting")
    assert "Measure the lasting effect" in admin_client.get(url).text
    run_due()

    assert "gained on similar tags in clicks" in admin_client.get(url).text
    table = csv.DictReader(io.StringIO(admin_client.get(url + "?download=table_5_change.csv").text))
    row = next(table)
    assert (row["Seeded"], row["Paper: seeded"]) == ("2.0", "0.1561")
    assert 'data-figure="click"' in admin_client.get(url + "?download=report.html").text
    assert admin_client.get(url + "?download=other").status_code == 404

    withdrawal.withdraw(past.participants.get(number=1))
    assert not LastingEffect.objects.exists()
