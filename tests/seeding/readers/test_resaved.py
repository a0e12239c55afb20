"""Every reader gives the clean file's result, however the file was saved."""

import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.roles.applications import read_applications
from seeding.readers.roles.events import read_events
from seeding.readers.roles.people import read_people
from seeding.readers.tables.intake import Intake
from tests.resaving import FORMS, TABLES, WHEN, save

USER = "0123456789abcdef" * 2
LOG = [["1", "10", "año", str(WHEN[0])], ["2", "1200", "wet, cold", str(WHEN[1])]]


def log_of(corpus):
    return corpus.folksonomy.to_frame().astype(str).to_numpy().tolist()


def a_data_set_with_every_part(saved):
    corpus = read_dataset(**{part: saved(part, rows) for part, rows in TABLES.items()}).corpus
    assert log_of(corpus) == LOG
    assert corpus.items[["title", "genres", "popularity"]].to_numpy().tolist() == [
        ["Café Noir", ["Crime", "Drama"], 12.5],
        ["The Fog", ["Comedy"], 3],
    ]
    assert corpus.items["year"].tolist() == ["2024", "2024"]
    assert corpus.genome.scores.toarray().tolist() == [[0.25, 0.875]]
    assert corpus.usage.views.tolist() == [1200, 0]
    assert corpus.judgements["score"].tolist() == [4.5, 2]
    assert corpus.follows.to_numpy().tolist() == [["1", "2"]]


def movielens(saved):
    saved("movies", [["movieId", "title", "genres"], [10, "Café, Le (1951)", "Crime|Drama"]])
    saved("ratings", [["userId", "movieId", "rating"], [1, 10, 4.5], [2, 10, 3.5]])
    tags = saved("tags", [["userId", "movieId", "tag", "timestamp"], *TABLES["source"][1:]])
    corpus = read_dataset(tags.parent).corpus
    assert log_of(corpus) == LOG
    assert corpus.items.loc["10", ["title", "popularity"]].tolist() == ["Le Café", 2]


def added_tag_lists(saved):
    log = read_applications(saved("log", [["item", "tags", "time"], [1, "año;a b", WHEN[0]]]))
    assert log[["tag", "time"]].to_numpy().tolist() == [["año", WHEN[0]], ["a b", WHEN[0]]]


def events(saved):
    rows = [["tag", "event", "time", "count"], *(["año", "view", when, 600] for when in WHEN)]
    log = read_events(saved("events", rows), Intake())
    assert log.keys == ["año"]
    assert (log.source["events"], log.source["last_day"]) == (1200, "2024-02-03")


def people(saved):
    rows = [["email", "member", "name"], ["ann@example.org", 1200, "Lée,\xa0Ann"]]
    [person] = read_people(saved("people", rows)).people
    assert (person.email, person.member, person.name) == ("ann@example.org", "1200", "Lée, Ann")


def who_posted_what(saved):
    rows = [[42, USER, WHEN[0], "año"], [43, USER, WHEN[1], "no-tag"]]
    corpus = read_dataset(saved("postings", rows, shout=False)).corpus
    assert (corpus.noun, log_of(corpus)) == ("article", [[USER, "42", "año", str(WHEN[0])]])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "reader",
    [a_data_set_with_every_part, movielens, added_tag_lists, events, people, who_posted_what],
)
def test_the_form_changes_nothing(tmp_path, reader, form):
    reader(lambda name, rows, **unless: save(tmp_path / name, rows, **FORMS[form] | unless))


def test_another_log_without_a_header_is_not_taken_for_citeulike(write):
    with pytest.raises(InputError, match="no column for item"):
        read_dataset(write("log.csv", "7,42,2024-01-25,noir\n"))


@pytest.mark.parametrize("spelt", ["1.200", "\uff11\uff12\uff10\uff10"])
def test_an_id_as_other_countries_write_it(write, spelt):
    assert read_applications(write("log.csv", f"item;tag\n{spelt};a\n"))["item"][0] == "1200"


@pytest.mark.parametrize(("dates", "month"), [("day-first", 2), ("month-first", 1)])
def test_an_order_that_is_given_settles_dates(write, dates, month):
    path = write("log.csv", "item,tag,time\n1,a,01/02/2024\n")
    assert read_applications(path, dates=dates)["time"][0].month == month


def test_an_order_that_the_file_contradicts_is_refused(write):
    with pytest.raises(InputError, match=r"line 2.*is not month-first"):
        read_applications(write("log.csv", "item,tag,time\n1,a,13/02/2024\n"), dates="month-first")
