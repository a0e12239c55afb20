import csv
import io

import pytest
from django.contrib.auth.models import Permission, User

from experiment.workbench.pages import page_url
from seeding.network import clustering, graph
from tests.fixtures import stored
from tests.jobs import run_due
from tests.posting import corpus_from
from tests.realdata import DATA

HONEST = [("u", f"i{n}", [f"t{n % 7}", f"t{n % 5}", f"t{n % 11}"], None) for n in range(80)]
SPAM = ("v", "=spam", [f"<b>{n}" for n in range(444)], None)


def test_a_planted_item_leads_the_suspects_and_makes_a_spike(admin_client):
    url = page_url(stored(corpus_from([*HONEST, SPAM])), "network")
    assert "Measure the tag network of films" in admin_client.get(url).text
    run_due()

    page = admin_client.get(url)

    whole, cleaned = page.context["figures"]["spikes"]["data"]
    assert (whole["x"][-1], whole["y"][-1], whole["customdata"][-1]) == (443, 1, 444)
    assert 443 not in cleaned["x"]
    assert "Model (simulated)" in page.text
    assert "1 suspect stands out" in page.text
    worst = next(csv.DictReader(io.StringIO(admin_client.get(f"{url}?download=suspects.csv").text)))
    assert worst["Id"] == "'=spam"
    assert 'download="exponents.csv"' in admin_client.get(f"{url}?download").text


def test_a_hyphenated_search_offers_the_other_spellings(admin_client):
    films = stored(corpus_from([("u", "i", ["scifi", "sci fi", "noir"], None)]))
    page = admin_client.get(page_url(films, "network") + "tag/?tag=sci-fi")
    assert set(page.context["matches"]) == {"scifi", "sci fi"}


@pytest.mark.parametrize(
    ("posts", "edges", "mean"),
    [(["a"], 0, None), (["ab", "bc"], 2, 0), (["abc", "cd", "ab"], 4, pytest.approx(7 / 9))],
)
def test_tiny_networks_have_counts_and_no_exponents(command, tmp_path, posts, edges, mean):
    stored(corpus_from([("u", f"i{n}", tags, None) for n, tags in enumerate(posts)]))
    result = command("network", "films", "--json", "--html", tmp_path / "page.html")
    assert (result["edges"], result["mean_clustering"]) == (edges, mean)
    assert result["strength_exponent"] is result["clustering_exponent"] is None
    assert "Too little data" in command("network", "films")


def test_the_report_says_what_it_estimated_and_set_aside(command, monkeypatch, tmp_path):
    stored(corpus_from([*HONEST, SPAM, ("v", "copy", SPAM[2][:400], None)]))
    monkeypatch.setattr(clustering, "MOST_EDGES", 1_000)
    monkeypatch.setattr(graph, "MOST_STEPS", 10_000)
    notes = " ".join(command("network", "films", "--json", "--tables", tmp_path)["notes"])
    for text in notes, (tmp_path / "exponents.tex").read_text():
        assert "(=spam)" in text
        assert "Clustering is estimated" in text


def test_a_researcher_moves_from_tag_to_tag_in_their_own_data(client, db):
    dataset = stored(corpus_from([("u", "x", ["lake", "<i>sky & sea", "red"], None)]))
    guest = User.objects.create_user("guest", is_staff=True)
    guest.user_permissions.set(Permission.objects.filter(codename="view_dataset"))
    client.force_login(guest)
    url = page_url(dataset, "neighbours")
    assert client.get(url).status_code == 404
    dataset.researchers.add(guest)

    assert 'href="?tag=lake"' in client.get(url, {"tag": "LA"}).text
    lake, onward = client.get(url, {"tag": "Lake"}).text, "?tag=%3Ci%3Esky+%26+sea"
    assert f'href="{onward}#graph"' in lake
    assert "<i>" not in lake
    assert "of “&lt;i&gt;sky &amp; sea”" in client.get(url + onward).text


@pytest.mark.realdata
def test_citeulike_a(command):
    command("import_dataset", DATA / "citeulike-a", "--name=articles")
    result = command("network", "articles", "--json")
    assert (result["edges"], round(result["mean_clustering"], 5)) == (2_256_758, 0.81084)
    assert result["strength_exponent"] == pytest.approx(1.96, abs=0.1)
    assert result["clustering_exponent"] == pytest.approx(0.77, abs=0.05)
