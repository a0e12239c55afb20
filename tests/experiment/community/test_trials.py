from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from experiment.community import activity
from experiment.community.models import (
    Activity,
    Application,
    HiddenTag,
    Trial,
    TrialAnswer,
    TrialPair,
)
from experiment.community.tagging import apply_tags
from experiment.community.trials import control, offers, placing
from experiment.community.trials.choosing import matched_pairs
from experiment.workbench.pages import page_url
from seeding.progress import silent
from tests.trials import begin, live_site, signed_in, work  # noqa: F401


def first_pair(trial, seeded=True):
    return TrialPair.objects.get(tag__trial=trial, tag__seeded=seeded, tag__place=0, rank=0)


def item_page(client, pair):
    return client.get(reverse("site_item", args=["films", pair.item]))


def reply(client, pair, word):
    url = reverse("site_answer", args=["films", pair.item])
    return client.post(url, {"tag": pair.tag_id, "reply": word})


def asks(client, pair):
    return f'id="asked-{pair.pk}"' in item_page(client, pair).text


def test_neighbours_in_use_are_paired_and_the_seed_decides_which_is_seeded():
    ranking, use = [10, 11, 12, 13, 14], [900, 3, 800, 5, 4]
    draws = [matched_pairs(ranking, use, seed) for seed in range(200)]

    assert all([set(pair) for pair in draw] == [{10, 12}, {11, 13}] for draw in draws)
    assert 80 < sum(draw[0][0] == 10 for draw in draws) < 120
    assert matched_pairs(ranking, use, 7) == draws[7]


def test_a_researcher_starts_and_stops_a_trial(site, admin_client):
    tab = page_url(site.dataset, "trials")
    form = {
        "way": "prompt",
        "strategy": "hybrid",
        "size": 3,
        "randomised": "on",
        "cloud_percent": 9,
    }
    admin_client.post(tab, form)
    assert "already running" in admin_client.post(tab, form).text
    assert "Not begun" in admin_client.get(tab).text
    work()
    trial = Trial.objects.get()
    control.prepare(trial=trial.pk, progress=silent)

    assert list(trial.tags.values_list("seeded", flat=True)) == [True, False] * 3
    assert "3 seeded tags, each with a control" in admin_client.get(tab).text
    stop = page_url(site.dataset, "stop_trial", trial.pk)
    assert admin_client.get(stop).status_code == 405
    assert "Stopped" in admin_client.post(stop, follow=True).text
    assert not asks(signed_in(site), first_pair(trial))
    site.dataset.delete()
    assert not Trial.objects.exists()


def test_trials_at_once_share_no_tag_and_leave_hidden_ones_out(site):
    first = begin(site, "prompt", size=2)
    taken = set(first.tags.values_list("key", flat=True))
    second = begin(site, "cloud", size=2)
    assert not second.tags.filter(key__in=taken).exists()

    control.stop(first)
    HiddenTag.objects.create(dataset=site.dataset, key=(hidden := min(taken)))
    again = set(begin(site, "week", size=2).tags.values_list("key", flat=True))
    assert again & taken == taken - {hidden}


@pytest.mark.parametrize(("days_ago", "shared"), [(0, 0), (71, 0), (73, 4)])
def test_a_stopped_trial_keeps_its_tags_until_its_lasting_effect_is_in(site, days_ago, shared):
    first, stop = begin(site, "prompt", size=2), timezone.now() - timedelta(days_ago)
    Trial.objects.update(started_at=stop - timedelta(7), stopped_at=stop)

    later = begin(site, "prompt", size=2)

    assert later.tags.filter(key__in=first.tags.values("key")).count() == shared


@pytest.mark.parametrize(("word", "sources"), [("yes", ["prompted"]), ("no", []), ("unsure", [])])
def test_a_member_is_asked_once_and_the_first_answer_stands(site, word, sources):
    trial, member = begin(site, "prompt"), signed_in(site)
    pair = first_pair(trial)
    assert asks(member, pair)
    assert not asks(Client(), pair)

    reply(member, pair, word)
    reply(member, pair, "yes")

    assert list(Application.objects.values_list("source", flat=True)) == sources
    assert not asks(member, pair)
    control.stop(trial)
    later = begin(site, "prompt").tags.get(key=pair.tag.key).pairs.get(item=pair.item)
    assert not asks(member, later)
    assert asks(signed_in(site, "other"), later) == (word != "yes")  # or the item has the tag


def test_the_tenth_application_retires_a_pair(site):
    pair, late = first_pair(begin(site, "prompt")), signed_in(site)
    for n in range(10):
        assert placing.questions(site, pair.item, "late") == [pair]
        reply(signed_in(site, f"m{n}"), pair, "yes")

    assert not asks(late, pair)
    reply(late, pair, "yes")
    assert Application.objects.count() == 11


def test_only_what_could_have_been_asked_is_answered(site):
    trial, member = begin(site, "prompt"), signed_in(site)
    pair = first_pair(trial)
    assert not asks(member, first_pair(trial, seeded=False))
    assert reply(member, first_pair(trial, seeded=False), "yes").status_code == 409
    assert reply(Client(), pair, "yes").status_code == 403
    assert reply(signed_in(site, "spam", blocked=True), pair, "yes").status_code == 403
    assert reply(member, pair, "maybe").status_code == 400
    Trial.objects.update(stopped_at=timezone.now() - timedelta(hours=1))
    assert reply(member, pair, "yes").status_code == 409
    assert not TrialAnswer.objects.exists()


def test_the_weeks_page_applies_ticks_and_moves_on(site):
    trial, member, url = begin(site, "week", size=2), signed_in(site), "/site/films/week/"
    tag = first_pair(trial).tag
    assert url in Client().get("/site/films/").text
    shown = [item.external_id for item in member.get(url).context["items"]]
    assert shown == list(
        tag.pairs.filter(rank__lt=6).order_by("rank").values_list("item", flat=True)
    )

    for _ in range(2):
        done = member.post(url, {"tag": tag.pk, "shown": shown, "ticks": shown[:2]}, follow=True)

    assert "Thank you" in done.text
    made = Application.objects.values_list("item", "key", "source")
    assert set(made) == {(item, tag.key, "prompted") for item in shown[:2]}
    assert not set(offers.tiles_for(tag, "ada")) & set(shown)
    apply_tags(site.pk, [(f"m{n}", shown[0], tag.tag, None) for n in range(9)], "site")
    assert offers.tiles_for(tag, "other")[:5] == shown[1:]
    turns = [offers.tag_of_week(site.pk, trial.started_at + timedelta(d)) for d in (6, 7, 14)]
    assert [(one.place, one.seeded) for one in turns] == [(0, True), (1, True), (0, True)]


def test_the_weeks_tiles_leave_out_hidden_tags(site):
    begin(site, "week")
    existing = Client().get("/site/films/week/").context["items"][0].tags[0]
    HiddenTag.objects.create(dataset=site.dataset, key=existing.casefold())
    assert f"<span>{existing}</span>" not in Client().get("/site/films/week/").text


def test_seed_tags_take_their_share_of_a_cloud_and_are_counted_apart(site):
    trial = begin(site, "cloud", size=30, randomised=False)
    pair = first_pair(trial)
    ideal = TrialPair.objects.filter(item=pair.item).values_list("tag__tag", "tag__key")
    for own, places in [(0, 1), (9, 1), (10, 2)]:
        found = placing.cloud_places(site, pair.item, "", [f"own {n}" for n in range(own)])
        assert len(found) == places
        assert set(found) <= set(dict(ideal))
    assert placing.cloud_places(site, pair.item, "", [key for _, key in ideal]) == []

    item_page(Client(), pair)
    activity.flush()
    prompted = set(Activity.objects.filter(prompted=True).values_list("key", flat=True))
    assert prompted
    assert prompted <= set(dict(ideal).values())


@pytest.mark.parametrize("way", Trial.Way.values)
def test_a_tag_is_shown_as_prompted_until_it_is_hidden(site, way):
    pair, member = first_pair(begin(site, way)), signed_in(site)

    def prompted_views():
        Activity.objects.all().delete()
        item_page(member, pair), member.get("/site/films/")
        activity.flush()
        return list(Activity.objects.filter(prompted=True).values_list("key", "member", "count"))

    assert prompted_views() == [(pair.tag.key, "ada", 1)]
    HiddenTag.objects.create(dataset=site.dataset, key=pair.tag.key)
    assert prompted_views() == []


def test_an_items_page_pays_one_query_a_way_and_none_without_trials(site):
    trials, member = [begin(site, way) for way in Trial.Way.values], signed_in(site)
    pair = first_pair(trials[0])

    def queries():
        with CaptureQueriesContext(connection) as made:
            item_page(member, pair)
        return sum("community_trialpair" in q["sql"] for q in made)

    assert queries() == 2
    for trial in trials:
        control.stop(trial)
    assert queries() == 0


def test_a_trial_never_asks_about_a_pair_that_is_on_the_site_already(site):
    false_start = begin(site, Trial.Way.PROMPT)
    pair = first_pair(false_start)
    control.stop(false_start)
    apply_tags(site.pk, [("ada", pair.item, pair.tag.tag, None)], Application.Source.STUDY, "s")

    trial = begin(site, Trial.Way.PROMPT, size=3)

    again = TrialPair.objects.get(tag__trial=trial, tag__key=pair.tag.key, item=pair.item)
    assert again.rank is None
    assert again.tag.ideal_current == pair.tag.ideal_current + 1
