from dataclasses import replace
from math import log

import pandas as pd
import pytest
from django.contrib.auth.models import Permission
from scipy.stats import entropy

from analytics.explorer.scoring import table_of
from analytics.models import TagTable
from experiment.jobs import queue, runner
from experiment.workbench.pages import page_url
from seeding.folksonomy import build_folksonomy
from tests.corpora import corpus_of
from tests.fixtures import sample, stored

MARKUP = '<a href="x">R&B</a>'
FILMS = [str(n) for n in range(12)]


@pytest.fixture
def small(db):
    rows = [
        (who, film, tag)
        for tag in ("Noir", MARKUP, "Épique", "unscored")
        for who, film in [("ann", "0"), ("bo", "0"), ("bo", "11")]
    ] + [("ann", "1", "rare")]

    def ideal(count):
        return {film: 0.7 + n / 100 if n < count else 0.1 for n, film in enumerate(FILMS)}

    relevance = {"Noir": ideal(9), MARKUP: ideal(7), "Épique": ideal(3), "rare": ideal(9)}
    usage = {"Noir": (50, 6, 2, 3, 1), MARKUP: (900, 2, 0, 0, 0)}
    dataset = stored(corpus_of(rows, relevance, usage=usage, hidden=["8"]))
    table_of(dataset)
    return dataset


def listed(client, dataset, **query):
    return [row.tag for row in client.get(page_url(dataset, "tags"), query).context["page"]]


def tag_page(client, dataset, tag, **query):
    place = table_of(dataset).rows.get(tag=tag).place
    return client.get(page_url(dataset, "tag", place), query)


def test_scores_equal_the_formulas_worked_by_hand(small):
    noir = table_of(small).rows.get(tag="Noir")
    gap = 4 / 6 * log(8) / (50 * log(3 + 1e-6))
    potential = 2 / 12 * entropy([1, 1], base=2) + 10 / 12 * entropy([8, 2], base=2)

    scores = (noir.opportunity_gap, noir.potential, noir.hybrid)
    assert scores == pytest.approx((gap, potential, gap * potential))
    assert (noir.members, noir.current, noir.ideal, noir.ideal_current) == (2, 2, 9, 1)
    assert (noir.offerable, noir.hybrid_rank, noir.potential_rank) == (7, 1, 2)


def test_tags_are_searched_and_sorted(admin_client, small):
    assert listed(admin_client, small) == ["Noir", MARKUP]
    assert listed(admin_client, small, sort="-views") == [MARKUP, "Noir"]
    assert listed(admin_client, small, q=" ÉPI ") == ["Épique"]
    assert listed(admin_client, small, q="%") == []
    assert listed(admin_client, small, group="others", sort="ideal") == [
        "Épique",
        "rare",
        "unscored",
    ]
    assert listed(admin_client, small, sort="--x", group="x", page="x", q="\0") == ["Noir", MARKUP]


def test_a_tag_stays_text_in_the_list_and_the_charts(admin_client, small):
    page = admin_client.get(page_url(small, "tags"))

    assert MARKUP not in page.text + tag_page(admin_client, small, MARKUP).text
    for figure in page.context["figures"].values():
        assert figure["data"][0]["text"] == ["Noir", '&lt;a href="x"&gt;R&amp;B&lt;/a&gt;']


def test_a_tags_page_lists_its_ideal_and_current_items(admin_client, small):
    ideal = tag_page(admin_client, small, "Noir")
    current = tag_page(admin_client, small, "Noir", items="current")

    assert [item for item, *_ in ideal.context["items"]] == FILMS[8::-1]
    assert (ideal.text.count(">Offerable<"), ideal.text.count("Cannot be shown")) == (7, 1)
    assert list(current.context["page"]) == [["0", 0.7, 2], ["11", 0.1, 1]]


@pytest.mark.parametrize(
    ("tag", "why"),
    [
        ("rare", "Applications: 1, and a candidate needs 3. Members who applied it: 1, and a"),
        ("unscored", "The relevance scores do not cover it"),
        ("Épique", "can be shown: 2, and a candidate needs 6."),
    ],
)
def test_a_tag_says_why_it_is_no_candidate(admin_client, small, tag, why):
    [(_, sentence)] = tag_page(admin_client, small, tag).context["reasons"]
    assert why in sentence


@pytest.mark.django_db(transaction=True)
def test_a_studys_protocol_is_followed_as_it_changes(admin_client, make_study):
    study = make_study(opened=False)
    dataset = study.dataset
    best = table_of(dataset, study).rows.get(hybrid_rank=1).tag
    assert best == study.conditions.get(strategy="hybrid").seed_sets.get().picks[0][0]

    study.settings["excluded_tags"] = [best]
    study.save()
    runner.run(admin_client.get(page_url(dataset, "tags"), {"study": study.pk}).context["job"].pk)

    assert "among the excluded tags" in tag_page(admin_client, dataset, best, study=study.pk).text
    assert not tag_page(admin_client, dataset, best).context["reasons"]
    assert TagTable.objects.filter(study=study).count() == 1
    assert not queue.due().exists()


def test_only_studies_shared_with_the_researcher_are_offered(client, django_user_model, study):
    user = django_user_model.objects.create_user("ann", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(user)
    url = page_url(study.dataset, "tags")
    table_of(study.dataset)
    assert client.get(url).status_code == 404

    study.dataset.share_with([user])
    assert "Protocol of" not in client.get(url).text
    assert [client.get(url, {"study": pk}).status_code for pk in (study.pk, "x")] == [404, 404]

    study.share_with([user])
    assert "Protocol of study" in client.get(url).text


@pytest.mark.django_db(transaction=True)
def test_estimated_relevance_is_made_in_the_background_and_labelled(admin_client, settings):
    settings.TAGSEED_ENCODER = "off"
    log, film = sample().folksonomy.to_frame(), sample().folksonomy.items[0]
    niche = pd.DataFrame({"member": list("abcd"), "item": film, "tag": "niche"})
    folksonomy, _ = build_folksonomy(pd.concat([log, niche]), sample().folksonomy.items)
    dataset = stored(replace(sample(), folksonomy=folksonomy, genome=None, usage=None))
    url = page_url(dataset, "tags")
    job = admin_client.get(url).context["job"]
    assert dataset.snapshots.count() == 1
    runner.run(job.pk)

    for figure in admin_client.get(url).context["figures"].values():
        assert "estimated relevance,<br>estimated usage" in figure["layout"]["title"]["text"]
    [(_, sentence)] = tag_page(admin_client, dataset, "niche").context["reasons"]
    assert sentence == "Members who applied it: 4, and a candidate needs 5."
