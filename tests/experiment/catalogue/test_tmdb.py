import logging
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.core import serializers
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.http import http_date

from experiment.catalogue.importing import import_dataset
from experiment.catalogue.models import Item, TmdbKey
from experiment.catalogue.tmdb import client, filling, keeping
from experiment.jobs import queue, runner
from experiment.jobs.models import Job
from experiment.studies.pages import tiles_page
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from tests.jobs import run_due
from tests.tmdb import HANG_UP, KEY, TOKEN, StandIn, film

ITEMS = """item,title,popularity,imdb,tmdb,synopsis,poster
heat,Heat (1995),70,0113277,1,,http://ia.media-imdb.com/images/heat.jpg
alien,Alien (1979),90,0078748,2,Our own words.,https://example.org/alien.jpg
fargo,Fargo (1996),80,0116282,3,,
"""
CREDIT = "not endorsed, certified, or otherwise approved by TMDB"


@pytest.fixture
def tmdb(settings, monkeypatch):
    films = [
        film(1, "tt0113277", "Heat", 1995),
        film(2, "tt0078748", "Alien", 1979),
        film(3, "tt0116282", "Fargo", 1996),
    ]
    with StandIn(films, shows={"tt0000009"}) as server:
        settings.TAGSEED_TMDB_URL = server.url
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
def films(transactional_db, tmp_path, tmdb):
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "applications.csv").write_text("item,tag\nheat,a\nalien,b\nfargo,c\n")
    return import_dataset(str(tmp_path), "films")


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(filling, "AT_ONCE", 1)


def item(name):
    return Item.objects.get(external_id=name)


def fill(dataset, key=KEY):
    filling.start(dataset, key)
    run_due()
    return filling.current_job(dataset)


def run_early(job):
    Job.objects.filter(pk=job.pk).update(due_at=timezone.now())
    runner.run(job.pk)
    job.refresh_from_db()
    return job


def page_text(admin_client, dataset):
    page = BeautifulSoup(admin_client.get(page_url(dataset)).text, "html.parser")
    return " ".join(page.get_text(" ").split())


@pytest.mark.parametrize("key", [KEY, TOKEN])
def test_a_researcher_fills_tiles_and_the_key_shows_nowhere(admin_client, films, key, caplog):
    caplog.set_level(logging.DEBUG)
    assert "Poster 33% 1 Synopsis 33% 1 Actors 0% 0" in page_text(admin_client, films)

    started = admin_client.post(page_url(films, "tmdb"), {"key": f" {key} "}, follow=True)
    shown = started.text + admin_client.get(page_url(films, "tmdb")).text
    run_due()

    fargo = item("fargo")
    assert (fargo.poster, fargo.synopsis, fargo.actors, fargo.directors) == (
        "https://image.tmdb.org/t/p/w342/3.jpg",
        "What happens in Fargo.",
        "Actor 0, Actor 1, Actor 2",
        "A Director",
    )
    text = page_text(admin_client, films)
    assert "Poster 100% 3 Synopsis 100% 3 Actors 100% 3 Directors 100% 3" in text
    assert "Found: 3" in text
    assert CREDIT in text
    assert key not in shown + caplog.text + serializers.serialize("json", Job.objects.all())
    assert not TmdbKey.objects.exists()


@pytest.mark.parametrize(
    ("key", "trouble", "problem"),
    [
        ("f" * 32, None, "TMDB refused the key"),
        ("my pass\u00e9word", None, "neither an API key"),
        (KEY, (503, {}), "error 503, so the key was not checked"),
        (KEY, (429, {"Retry-After": "7"}), "Try again in 7 s"),
        (KEY, (404, {}), "not at its address"),
        (KEY, (404, {}, {"status_code": 34}), "Ask the operator"),
    ],
)
def test_a_key_that_fails_its_check_is_not_kept(admin_client, films, tmdb, key, trouble, problem):
    tmdb.trouble["authentication"] = trouble

    page = admin_client.post(page_url(films, "tmdb"), {"key": key}).text

    assert problem in page
    assert key not in page
    assert not TmdbKey.objects.exists()
    assert not Job.objects.exists()


def test_tests_have_no_tmdb_but_the_one_that_they_start(settings):
    assert settings.TAGSEED_TMDB_URL == "off"
    with pytest.raises(InputError, match="switched off"):
        client.Client(KEY)


def test_supplied_details_stay_but_a_dead_poster_goes(films):
    fill(films)

    alien = item("alien")
    assert (alien.synopsis, alien.poster) == ("Our own words.", "https://example.org/alien.jpg")
    assert alien.directors == "A Director"
    assert item("heat").poster == "https://image.tmdb.org/t/p/w342/1.jpg"


def test_null_fields_leave_gaps(films, tmdb):
    tmdb.films[3] |= dict.fromkeys(["overview", "poster_path", "release_date", "imdb_id"])
    tmdb.films[3]["credits"] = {"cast": None, "crew": [{"name": None, "job": "Director"}]}
    tmdb.films[1]["credits"] = None

    assert fill(films).state == "done"

    fargo = item("fargo")
    assert fargo.lookup == "found"
    assert fargo.poster + fargo.synopsis + fargo.actors + fargo.directors == ""


@pytest.mark.parametrize(
    ("changes", "lookup"),
    [
        ({"tmdb": ""}, "found"),
        ({"imdb": ""}, "found"),
        ({"title": "Blood and Snow"}, "found"),
        ({"tmdb": "not a number"}, "found"),
        ({"tmdb": "404"}, "relinked"),
        ({"tmdb": "1"}, "relinked"),
        ({"tmdb": "1", "imdb": ""}, "mismatch"),
        ({"imdb": "", "year": "2014"}, "mismatch"),
        ({"imdb": "0000009"}, "mismatch"),
        ({"tmdb": "2", "imdb": "0078748"}, "mismatch"),
        ({"tmdb": "404", "imdb": "0000009"}, "television"),
        ({"tmdb": "404", "imdb": "0000404"}, "unknown"),
    ],
)
def test_a_tile_gets_its_own_films_details_or_none(films, changes, lookup):
    Item.objects.filter(external_id="fargo").update(**changes)

    fill(films)

    synopsis = "What happens in Fargo." if lookup in ("found", "relinked") else ""
    assert (item("fargo").lookup, item("fargo").synopsis) == (lookup, synopsis)


def test_the_popular_go_first_and_a_cancelled_job_resumes(films, tmdb, monkeypatch):
    monkeypatch.setattr(filling, "FILMS_A_TURN", 1)
    filling.start(films, KEY)
    filling.start(films, KEY)
    assert KEY not in str(TmdbKey.objects.values().get())
    job = run_early(filling.current_job(films))
    assert job.state == "queued"  # it gave way

    queue.cancel(job)
    queue.retry(job)
    run_due()

    assert tmdb.asked == ["authentication"] * 2 + ["movie/2", "movie/3", "movie/1"]
    assert Job.objects.get(function__endswith=".fill").state == "done"


def test_stopping_forgets_the_key(admin_client, films):
    filling.start(films, KEY)

    admin_client.post(page_url(films, "tmdb"), {"stop": ""})

    assert not TmdbKey.objects.exists()
    queue.retry(job := filling.current_job(films))
    assert "no longer stored" in run_early(job).error


def test_a_revoked_key_is_dropped_and_a_new_one_goes_on(films, tmdb, one_at_a_time):
    tmdb.trouble["movie/3"] = (401, {})
    assert "refused the key" in fill(films).error
    assert not TmdbKey.objects.exists()

    tmdb.trouble.clear()

    assert fill(films, TOKEN).state == "done"
    assert tmdb.asked.count("movie/2") == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_nothing_is_asked_until_retry_after(films, tmdb, one_at_a_time, as_date):
    until = timezone.now() + timedelta(seconds=600)
    wait = http_date(until.timestamp() + 1) if as_date else "600"
    tmdb.trouble["movie/3"] = (429, {"Retry-After": wait})

    job = fill(films)

    assert job.scheduled
    assert job.due_at >= until
    assert tmdb.asked == ["authentication", "movie/2", "movie/3"]
    tmdb.trouble.clear()
    assert run_early(job).state == "done"


def test_requests_are_spaced_and_end_once_throttled(tmdb, monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(client, "time", clock := Clock())
    asker = client.Client(KEY)
    for _ in range(client.REQUESTS_A_SECOND + 1):
        asker.movie(1)
    assert clock.now == pytest.approx(1)

    tmdb.trouble["movie/2"] = (429, {})
    for wanted in (2, 3):
        with pytest.raises(client.Throttled):
            asker.movie(wanted)
    assert "movie/3" not in tmdb.asked


@pytest.mark.parametrize("trouble", [(502, {}), (200, {}), HANG_UP])
def test_faults_back_off_and_one_bad_film_blocks_no_other(films, tmdb, one_at_a_time, trouble):
    tmdb.trouble["movie/2"] = trouble
    filling.start(films, KEY)
    job, waits = filling.current_job(films), []
    while run_early(job).unfinished:
        waits.append(int(job.step.split()[-2]))

    assert waits == [2, 4, 8, 2, 4, 8, 16, 32, 64, 128, 256]
    assert "retry later" in job.error
    assert KEY not in job.error
    assert [item(name).lookup for name in ("alien", "fargo", "heat")] == ["", "found", "found"]
    tmdb.trouble.clear()
    queue.retry(job)
    assert run_early(job).state == "done"


def test_removing_restores_what_was_imported(admin_client, films):
    imported = list(films.items.order_by("pk").values())
    fill(films)

    admin_client.post(page_url(films, "tmdb"), {"remove": ""})

    assert list(films.items.order_by("pk").values()) == imported


def test_details_can_be_renewed_and_go_after_six_months(films, tmdb):
    def age(days, **which):
        Item.objects.filter(**which).update(looked_up_at=F("looked_up_at") - timedelta(days=days))

    fill(films)
    with pytest.raises(InputError, match="no film left"):
        fill(films)
    age(100)
    tmdb.films[3]["overview"] = "Rewritten."
    fill(films)
    age(180, external_id="heat")

    expiry = run_early(queue.latest(keeping.expire, keeping.subject(films.pk)))

    assert (item("heat").synopsis, item("fargo").synopsis) == ("", "Rewritten.")
    assert expiry.due_at == keeping.expires_at(films.pk)


def test_participants_see_the_credit_at_no_extra_query(study):
    def draw():
        with CaptureQueriesContext(connection) as queries:
            return tiles_page(study, "noir", [shown.external_id], 1, 3).text, len(queries)

    shown = study.dataset.items.first()
    plain, plain_queries = draw()
    shown.synopsis = ""
    keeping.keep(shown, Item.Lookup.FOUND, {"synopsis": "From TMDB."})
    credited, queries = draw()

    assert CREDIT not in plain
    assert CREDIT in credited
    assert queries == plain_queries == 2  # the items, and which of their tags are weeded


def test_example_tiles_are_the_most_popular_and_text_stays_text(admin_client, films):
    Item.objects.filter(external_id="alien").update(title='"><b>Alien')

    page = BeautifulSoup(admin_client.get(page_url(films)).text, "html.parser")

    examples = BeautifulSoup(page.iframe["srcdoc"], "html.parser")
    assert [one.text for one in examples.select(".title b")] == ['"><b>Alien', "Fargo", "Heat"]


def test_a_data_set_without_ids_says_how_to_get_them(admin_client, dataset):
    assert "No film here has a TMDB or IMDb id" in page_text(admin_client, dataset)


def test_a_suspended_account_is_named_and_not_retried(films, tmdb):
    tmdb.trouble["movie/2"] = (403, {}, {"success": False, "status_code": 45})
    assert "suspended" in fill(films).error
    assert not TmdbKey.objects.exists()


def test_an_id_that_tmdb_calls_invalid_holds_nothing_up(films, tmdb):
    tmdb.trouble["movie/2"] = (500, {}, {"success": False, "status_code": 44})
    assert not fill(films).unfinished
    assert item("alien").lookup == Item.Lookup.UNKNOWN


@pytest.mark.parametrize(
    "trouble", [(404, {}), (200, {}, {}), (200, {}, {"success": False, "status_code": 11})]
)
def test_an_answer_that_is_not_about_the_film_empties_no_tile(films, tmdb, trouble):
    fill(films)
    Item.objects.update(looked_up_at=F("looked_up_at") - keeping.RENEWABLE_AFTER)
    tmdb.trouble["movie/3"] = trouble

    assert fill(films).unfinished
    assert (item("fargo").lookup, item("fargo").synopsis) == ("found", "What happens in Fargo.")


def test_maintenance_is_waited_out_for_as_long_as_it_asks(films, tmdb):
    tmdb.trouble["movie/2"] = (503, {"Retry-After": "3600"})
    assert fill(films).due_at > timezone.now() + timedelta(minutes=59)


def test_half_a_surrogate_pair_is_not_stored(films, tmdb):
    tmdb.films[1]["overview"] = "Cut\ud83d"
    fill(films)
    assert item("heat").synopsis == "Cut"
