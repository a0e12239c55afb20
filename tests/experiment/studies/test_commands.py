from collections import Counter

import pytest
from django.core.management import CommandError

from experiment.studies.models import Study
from seeding.strategies import PAPER_STRATEGIES
from tests.corpora import random_corpus
from tests.files import write_people
from tests.fixtures import stored
from tests.realdata import DATA
from tests.volunteer import Tab


@pytest.fixture
def create(command, dataset, tmp_path):
    def run(*options, name="s", people=None):
        path = write_people(tmp_path / "people.csv", 20)
        if people:
            path.write_text(people)
        return command("create_study", name, "--dataset", "films", "--people", path, *options)

    return run


def test_seed_tags_gives_the_first_page_that_a_participant_sees(command, create):
    seeds = command("seed_tags", "films", "--strategy", "hybrid", "--json")["tags"]
    made = create("--strategy", "hybrid", "--open", "--json")

    applied = Tab(made["participants"][0]["link"]).finish(lambda tiles: tiles)

    assert sorted(applied) == sorted((one["tag"], item) for one in seeds for item in one["items"])
    assert [one["score"] for one in seeds] == sorted((one["score"] for one in seeds), reverse=True)


def test_seed_tags_prints_a_table_that_says_what_is_simulated(command, dataset):
    printed = command("seed_tags", "films", "--strategy=personalized", "--member=m001", "--top=3")

    assert [line.split()[0] for line in printed.splitlines()[1:4]] == ["1", "2", "3"]
    assert "model-labelled" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nope --strategy hybrid", "Choose from: films"),
        ("films --strategy personalized", "needs --member"),
        ("films --strategy personalized --member nobody", "no tagging history"),
        ("films --strategy hybrid --top 0", "at least 1"),
    ],
)
def test_seed_tags_explains_bad_input(command, dataset, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("seed_tags", *arguments.split())


def test_the_same_seed_gives_the_same_assignment_but_other_links(create):
    first, second = (create("--seed", 5, "--json", name=name)["participants"] for name in "ab")

    assert [one["condition"] for one in first] == [one["condition"] for one in second]
    assert set(Counter(one["condition"] for one in first)) == set(PAPER_STRATEGIES)
    assert len({one["link"] for one in first + second}) == 40


def test_personalized_is_left_out_when_nobody_has_history(command, create):
    made = create("--json", people="email\n" + "".join(f"{n}@example.org\n" for n in range(8)))

    assert set(Counter(one["condition"] for one in made["participants"]).values()) == {2}
    assert any(note.startswith("Personalized is left out") for note in made["notes"])
    assert "personalized" not in command("report", "s", "--json")["conditions"]


@pytest.mark.parametrize(
    ("options", "people", "message"),
    [
        ([], "name\nAnn\n", "email"),
        (["--strategy=personalized"], "email\na@example.org\n", "needs tagging history"),
    ],
)
def test_a_study_that_cannot_be_made_leaves_nothing(create, options, people, message):
    with pytest.raises(CommandError, match=message):
        create(*options, people=people)

    assert not Study.objects.exists()


def test_a_name_in_use_is_refused_and_the_first_study_kept(create):
    assert "is a draft" in create()
    with pytest.raises(CommandError, match="already a study"):
        create()

    assert Study.objects.get().participants.count() == 20


def test_data_with_no_candidates_is_refused_with_the_reason(command, tmp_path):
    stored(random_corpus(1, applications=4))
    people = write_people(tmp_path / "people.csv", 3)

    with pytest.raises(CommandError, match="too small for this protocol: none"):
        command("create_study", "s", "--dataset=films", "--people", people)


@pytest.mark.realdata
def test_hetrec_fills_all_five_arms_with_the_right_films(command):
    movies = DATA / "ml-latest-small" / "movies.csv"
    command("import_dataset", DATA / "hetrec-movielens", "--name=h", "--metadata", movies)

    for strategy in PAPER_STRATEGIES:
        found = command("seed_tags", "h", "--strategy", strategy, "--member=78", "--json")
        assert [len(one["items"]) for one in found["tags"]] == [6] * 20
        assert [(c["of"], c["kind"]) for c in found["provenance"]] == [
            ("relevance", "estimated"),
            ("usage", "estimated"),
        ]


@pytest.mark.realdata
def test_ml_latest_small_says_where_it_is_too_small(command):
    command("import_dataset", DATA / "ml-latest-small", "--name=small")

    assert "too small for this protocol" in command("seed_tags", "small", "--strategy=hybrid")
