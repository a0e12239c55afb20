from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from django.utils import timezone

from analytics.trials.gains import paired_tests
from analytics.trials.measuring import analyse
from analytics.trials.sheets import sheets_of
from experiment.community import activity
from experiment.community.freezing import freeze
from experiment.community.models import Application, Showing, Trial
from experiment.community.tagging import apply_tags
from experiment.community.trials import answering, control
from experiment.workbench.pages import page_url
from seeding.folksonomy import build_folksonomy
from seeding.information import entropies
from seeding.progress import silent
from tests.fixtures import sample
from tests.trials import begin, live_site, work  # noqa: F401


def logged_on(site, *days_ago):
    today = timezone.now().date()
    activity.add(site.pk, {(today - timedelta(n), "other", "view", "", False): 1 for n in days_ago})


def test_gain_and_coverage_follow_the_answers(site, admin_client):
    logged_on(site, 7, 1)
    trial, added = begin(site, "prompt", size=6), []
    for n, tag in enumerate(trial.tags.filter(seeded=True)):
        items = tag.pairs.filter(rank__lt=2).values_list("item", flat=True)
        answering.record(site.pk, "prompt", tag.pk, f"new{n}", dict.fromkeys(items, True))
        added += [{"member": f"new{n}", "item": item, "tag": tag.tag} for item in items]
    unseeded = trial.tags.filter(seeded=False)[0]
    item = unseeded.pairs.get(rank=0).item
    apply_tags(site.pk, [("own", item, unseeded.tag, None)], "site")
    apply_tags(site.pk, [("published", item, unseeded.tag, None)], "study")

    url = page_url(site.dataset, "trial", trial.pk)
    admin_client.get(url)
    work()
    page = admin_client.get(url)

    result, before = page.context["result"], sample().folksonomy
    after, _ = build_folksonomy(pd.concat([before.to_frame(), pd.DataFrame(added)]))
    seeded, unprompted = result["arms"]
    assert seeded["gain"] == pytest.approx(
        entropies(after).efficiency - entropies(before).efficiency
    )
    assert (seeded["covered"], seeded["prompted"], unprompted["applications"]) == (12, 12, 1)
    assert result["tests"][0]["p"] == pytest.approx(2 / 2**6)
    assert result["exposure"]["application"] == [12, 0, 1]
    assert "Once it stops, the first result takes 10 more days." in page.text
    assert "Seeded,6,6,12,12," in admin_client.get(url + "?download=gains.csv").text
    saved = admin_client.get(url + "?download").text
    assert "<h1>Trial on films</h1>" in saved
    assert "Questions on pages, Potential. Randomised in matched pairs" in saved
    assert admin_client.get(url + "?download=gains.exe").status_code == 404


def test_freezing_keeps_the_snapshot_that_a_trial_began_from(site):
    def grow(member):
        apply_tags(site.pk, [(member, sample().folksonomy.items[0], "new tag", None)], "site")
        return freeze(site.dataset, silent)

    pinned = grow("first")
    trial = begin(site, "prompt")
    grow("second")

    assert trial.corpus == pinned
    assert len(analyse(trial, timezone.now())["tags"]) == 2


def test_too_little_data_gets_sentences(site):
    logged_on(site, 7, 1)
    trial = begin(site, "week", size=8)
    control.stop(trial)
    trial.refresh_from_db()

    sheets = sheets_of(analyse(trial, timezone.now() + timedelta(4)))

    assert [name for name, sheet in sheets.items() if sheet.values] == ["tags"]
    assert sheets["tests"].empty == "A test needs 6 pairs of tags, and the trial has used 1."
    assert "6 more days" in sheets["lasting"].empty


@pytest.mark.parametrize("randomised", [True, False])
def test_a_lasting_rise_is_found_only_in_unprompted_use(site, randomised):
    trial, now = begin(site, "cloud", size=8, randomised=randomised), timezone.now()
    Trial.objects.update(started_at=now - timedelta(20), stopped_at=now - timedelta(10))
    trial.refresh_from_db()
    before, after = ((now - timedelta(days)).date() for days in (22, 5))
    seeded, counts = set(trial.tags.filter(seeded=True).values_list("key", flat=True)), {}
    for key in sample().folksonomy.keys:
        for kind in ("click", "view"):
            counts[before, key, kind, "", False] = counts[after, key, kind, "", False] = 20
        if key in seeded:
            counts[after, key, "click", "", False] = 60
            counts[after, key, "view", "", True] = 500
    activity.add(site.pk, counts)
    logged_on(site, 27, 12, 0)

    result = analyse(trial, now)

    found = {row["kind"]: row for row in result["lasting"]}
    assert {row["days"] for row in result["lasting"]} == {7}
    assert found["click"]["effect"] == pytest.approx(2, abs=0.02)
    assert found["click"]["p"] < 0.01
    assert found["view"]["effect"] == pytest.approx(0)
    sheet = sheets_of(result)["lasting"]
    assert sheet.rows[1][-1] == "Needs 20 more events."
    assert "application" not in found
    assert "views: for windows of 14 days, the log needs 7 more days before" in sheet.note

    for published, left in ((sorted(seeded)[:1], 7), (seeded, 0)):
        apply_tags(site.pk, [("guest", "1", key, now - timedelta(9)) for key in published], "study")
        again = analyse(trial, now)
        assert again["lasting"][0]["after"][0] == 60 * left
        assert f"Without {8 - left} tag" in sheets_of(again)["lasting"].rows[0][-1]
    Application.objects.filter(source="study").delete()

    Showing.objects.create(
        dataset_id=site.pk, split="mp-r", place=1, tags_before=0, shown_at=now - timedelta(5)
    )
    rows = sheets_of(analyse(trial, now))["lasting"].rows
    assert ("none in the earlier window, mp-r in the later" in rows[0][-1]) is not randomised
    assert (rows[0][6] == "n/a") is not randomised


def test_windows_that_the_log_does_not_cover_are_not_compared(site):
    trial, now = begin(site, "cloud", size=8), timezone.now()
    Trial.objects.update(started_at=now - timedelta(90), stopped_at=now - timedelta(80))
    trial.refresh_from_db()
    logged_on(site, *range(94))

    sheet = sheets_of(analyse(trial, now))["lasting"]

    assert not sheet.values
    assert (
        "views: for windows of 7 days, the log needs 4 more days before the trial." in sheet.empty
    )
    assert "complete in" not in sheet.empty


def test_the_paired_test_seldom_finds_an_effect_where_there_is_none():
    rng, found = np.random.default_rng(1), 0
    for _ in range(200):
        counts = rng.poisson(rng.lognormal(1, 1.5, 16))
        rows = [{"applications": n, "covered": n, "gain": n / 100} for n in counts]
        found += paired_tests(rows, rng)[0]["p"] < 0.05
    assert found <= 15
