import csv
import io

import pytest

from experiment.community.models import Showing
from experiment.workbench.pages import page_url
from seeding.structured.size_classes import compare_in_classes
from tests.fixtures import stored
from tests.jobs import run_due
from tests.posting import NOW, corpus_from, posts_from

PHOTOS = [
    ("ann", "1", ["london"], NOW),
    ("ann", "2", ["london", "lake"], NOW + 1),
    ("bo", "3", ["london", "lake", "<b>qzx", "winter"], NOW),
    ("cy", "3", ["london"], NOW),
]


@pytest.fixture
def photos(db):
    return stored(corpus_from(PHOTOS), "photos")


def opened(client, url):
    client.get(url)
    run_due()
    return client.get(url)


def table(client, dataset, name):
    text = client.get(page_url(dataset, "words"), {"download": f"{name}.csv"}).text
    return {next(iter(row.values())): row for row in csv.DictReader(io.StringIO(text))}


def test_shares_are_taken_as_the_paper_takes_them(admin_client, photos, wordnet):
    page = opened(admin_client, page_url(photos, "words"))
    groups, classes = (table(admin_client, photos, name) for name in ("groups", "classes"))

    shares = {name: (float(r["By tag"]), float(r["By application"])) for name, r in groups.items()}
    assert shares["Unclassified"] == (1 / 4, 1 / 8)
    assert shares["Location"] == (1 / 3, 4 / 7)
    assert [row["Items"] for row in classes.values()] == ["1", "1", "1", "0"]
    assert "&lt;b&gt;qzx" in page.text
    assert "No suggestion has been shown" in page.text
    assert "Too few posts" in page.text


def test_acceptance_counts_a_tag_once_for_each_member_and_item(admin_client, photos, wordnet):
    same = {"dataset": photos, "place": 1, "tags_before": 0}
    for member, item, key, split, outcome in [
        ("ann", "1", "paris", "a", ""),
        ("ann", "1", "paris", "b", "accepted"),
        ("ann", "2", "paris", "a", ""),
        ("bo", "1", "london", "a", "typed"),
        ("bo", "1", "winter", "a", "accepted"),
    ]:
        Showing.objects.create(
            member=member, item=item, key=key, split=split, outcome=outcome, **same
        )
    opened(admin_client, page_url(photos, "words"))

    rows = table(admin_client, photos, "acceptance")

    counts = {name: (r["Members"], r["Shown"], r["Accepted"]) for name, r in rows.items()}
    assert counts == {"Location": ("2", "3", "1"), "Time": ("1", "1", "1")}


def test_a_difference_is_signed_as_named_and_one_tag_is_not_scored():
    # "z" goes with "m" more often than "a" does, but their votes tie and "a" comes first.
    earlier = [(f"u{n}", f"x{n}", "mz" if n else "ma", NOW) for n in range(5)]
    last = [(f"u{n}", f"y{n}", "mz" if n else "m", NOW + 1) for n in range(5)]

    one, two, *longer = compare_in_classes(posts_from(earlier + last))

    assert one == {"held_out": 1, "ndcg": {}, "differences": []}
    assert [row["held_out"] for row in (two, *longer)] == [4, 0, 0]
    assert (two["ndcg"]["Sum"], two["ndcg"]["Vote"]) == (1, pytest.approx(0.63093, abs=1e-5))
    sum_over_vote = two["differences"][0]
    assert [sum_over_vote["value"], *sum_over_vote["interval"]] == pytest.approx([0.369] * 3, 1e-3)


def test_the_command_works_without_wordnet_or_anything_to_hold_out(command, tmp_path):
    stored(corpus_from(PHOTOS[:1]), "lone")

    said = command("words", "lone", "--html", tmp_path / "page.html", "--tables", tmp_path)

    assert "tagseed install_wordnet" in said
    page = (tmp_path / "page.html").read_text()
    assert 'download="classes.csv"' in page
    assert "<p>a</p>" not in page  # the wrapper's names must not hide the findings
    assert command("words", "lone", "--json")["classes"][0]["items"] == 1


def test_the_explorer_sorts_by_value_and_explains_a_tag(admin_client, photos, wordnet):
    url = page_url(photos, "tags")

    listed = opened(admin_client, f"{url}?scores=value").context["rows"]

    best, worst = listed[0][0], listed[-1][0]
    assert (best.tag, worst.tag) == ("london", "<b>qzx")
    assert "Location (noun.location)" in admin_client.get(f"{url}{best.place}/").text
