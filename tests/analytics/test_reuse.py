import csv
import io

import numpy as np
import pytest
from django.contrib.auth.models import Permission, User

from experiment.workbench.pages import page_url
from tests.fixtures import stored
from tests.jobs import run_due
from tests.posting import NOW, chains, corpus_from, forgetful


def monthly(posts):
    months = (np.datetime64(post[3], "s").astype("datetime64[M]") for post in posts)
    starts = (month.astype("datetime64[s]").astype(int) for month in months)
    return [(*post[:3], start) for post, start in zip(posts, starts, strict=True)]


def power(days):
    return -0.5 * np.log(days)


@pytest.mark.parametrize(
    ("posts", "topic", "words"),
    [
        (lambda: forgetful(power), "recency", "last used it. A power law fits better"),
        (lambda: forgetful(lambda days: -days / 99), "recency", "An exponential fits better"),
        (lambda: forgetful(np.zeros_like), "recency", "cannot tell a power law"),
        (lambda: monthly(forgetful(power)), "recency", "known only to the month"),
        (lambda: forgetful(power, members=20), "recency", "too few members"),
        (lambda: [("u", item, "a", None) for item in "xy"], "recency", "it has no times"),
        (lambda: [("", "x", "ab", None)], "reuse", "does not say who"),
        (lambda: [("", "x", "ab", None)], "breadth", "cannot tell how many people"),
        (lambda: [("u", "x", "a", NOW)], "reuse", "No member has two posts"),
        (lambda: [(u, "x", "ab", NOW) for u in "uvw"], "breadth", "broad folksonomy: 3.00 posts"),
        (chains, "windows", "may be the typed one"),
    ],
)
def test_the_findings_claim_what_was_planted_and_no_more(command, tmp_path, posts, topic, words):
    stored(corpus_from(posts()), "planted")
    result = command("habits", "planted", "--json", "--tables", tmp_path)
    assert words in result["findings"][topic]
    assert "Kowald and Lex" in (tmp_path / "breadth.tex").read_text()


def test_the_command_prints_tables_and_saves_a_page(dataset, command, tmp_path):
    assert "Posts per item" in command("habits", "films", "--html", tmp_path / "page.html")
    assert 'download="breadth.csv"' in (tmp_path / "page.html").read_text()


def test_a_researcher_compares_only_with_data_sets_shared_with_them(client, dataset):
    guest = User.objects.create_user("guest", is_staff=True)
    guest.user_permissions.set(Permission.objects.filter(codename="view_dataset"))
    rows = [("u", "x", "ab", NOW), ("v", "x", "a", NOW), ("v", "y", "a", NOW)]
    shared, secret = (stored(corpus_from(rows), name) for name in ("<i>shared", "unshared"))
    for one in dataset, shared:
        one.researchers.add(guest)
    client.force_login(guest)
    url = page_url(dataset, "reuse")
    assert "Measure tag reuse in films" in client.get(url).text
    run_due()

    page = client.get(url)

    assert "&lt;i&gt;shared" in page.context["figures"]["breadth"]["layout"]["yaxis"]["ticktext"]
    assert "unshared" not in page.text + client.get(f"{url}?download").text
    table = list(csv.DictReader(io.StringIO(client.get(f"{url}?download=breadth.csv").text)))
    assert (table[1]["Kind"], table[1]["Posts per item"]) == ("Narrow", "1.5")
    assert client.get(f"{url}?download=other.csv").status_code == 404
    assert client.get(page_url(secret, "reuse")).status_code == 404
