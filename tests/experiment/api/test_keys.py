import logging
import os
import subprocess
import sys

from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders

from experiment.api.models import Key
from experiment.project.logs import RedactingFormatter
from experiment.workbench.pages import page_url


def test_a_key_is_shown_once_keeps_to_its_scopes_and_can_be_revoked(
    client, dataset, maker, site_with
):
    client.force_login(maker)
    tab, form = page_url(dataset, "api"), {"name": "Club", "scopes": ["events"]}
    made = client.post(tab, form)
    site = site_with(BeautifulSoup(made.text, "html.parser").select_one("#secret").text)
    assert "no-store" in made["Cache-Control"]
    again = client.post(tab, form).text
    assert "has this name already" in again
    assert "Never used" in again
    assert site.secret[8:] not in again + str(Key.objects.values().get())

    details = {"name": "Club", "dataset": "films", "scopes": ["events"], "fields": {}}
    assert site.get("key").json() == details
    assert "Last used" in client.get(tab).text
    assert site.post("events", {"batch": "1", "events": []}).status_code == 200
    for route in ("applications", "applications/removals"):
        assert site.post(route, {"batch": "1", "applications": []}).status_code == 403
    for route in ("seed-tags", "tasks", "studies", "studies/1/applications"):
        assert site.get(route).status_code == 403

    revoke = page_url(dataset, "revoke_key", Key.objects.get().pk)
    assert client.get(revoke).status_code == 405
    client.post(revoke)
    assert site.get("key").status_code == 401
    assert client.get("/api/v1/key").status_code == 401  # signing in is no key


def test_a_key_has_only_its_makers_access(client, dataset, maker, site):
    for lost in ("is_active", "is_staff"):
        User.objects.update(**{lost: False})
        assert site.get("key").status_code == 401
        User.objects.update(**{lost: True})
        assert site.get("key").status_code == 200

    dataset.share_with([])
    assert site.get("key").status_code == 401
    client.force_login(maker)
    assert client.get(page_url(dataset, "api")).status_code == 404


def test_a_key_in_the_wrong_place_stays_out_of_the_log(site, caplog):
    caplog.handler.setFormatter(RedactingFormatter())
    with caplog.at_level(logging.WARNING):
        assert "no such endpoint" in site.get(site.secret).json()["detail"]
    assert "/api/v1/tagseed_[hidden]" in caplog.text
    assert site.secret[-16:] not in caplog.text


def test_the_reference_needs_no_other_host(client):
    page = BeautifulSoup(client.get("/api/").text, "html.parser")
    files = [tag.get("src") or tag["href"] for tag in page.select("script[src], link")]
    assert len(files) == 6
    assert all(finders.find(file.removeprefix("/static/").partition("?")[0]) for file in files)
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert paths["/api/v1/events"]["post"]["security"] == [{"ApiKey": []}]


def test_making_a_link_does_not_load_the_api():
    script = (
        "import django, django.urls, sys; django.setup(); django.urls.reverse('api_root');"
        "print({'ninja', 'pydantic'} & set(sys.modules))"
    )
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "experiment.project.settings"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).strip() == b"set()"


def test_a_wrong_method_is_refused_in_json(site):
    for refused, allowed in ((site.get("events"), "POST"), (site.post("tasks", {}), "GET")):
        assert (refused.status_code, refused["Allow"]) == (405, allowed)
        assert f"Use {allowed}" in refused.json()["detail"]
