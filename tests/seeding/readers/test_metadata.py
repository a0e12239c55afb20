import pytest
from hypothesis import given
from hypothesis import strategies as st

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.roles.titles import same_film, split_title


@pytest.fixture
def mismatched(folder):
    """Item 2 carries item 1's details, as happens in HetRec."""
    items = (
        "item,title,year,imdb,poster,directors,synopsis,genres\n"
        "1,The Long Pier,1951,11,http://e.org/1,Ann,Boats.,Crime\n"
        "2,The Long Pier,1951,11,http://e.org/1,Ann,Boats.,Comedy\n"
        "3,Fog,1988,13,http://e.org/3,Cy,Mist.,Drama\n"
    )
    return folder({"items.csv": items, "applications.csv": "item,tag\n1,noir\n"})


def test_rows_that_share_an_imdb_id_stay_off_tiles(mismatched):
    reading = read_dataset(mismatched)
    assert reading.corpus.items["showable"].tolist() == [False, False, True]
    assert "metadata table" in reading.notes[0]


def test_metadata_confirms_one_film_and_replaces_the_other(mismatched, write):
    text = 'movieId,title,genres\n1,"Long Pier, The (1952)",\n2,Short Pier (1990),\n9,X,\n'
    reading = read_dataset(mismatched, metadata=write("m.csv", text))
    columns = ["title", "year", "imdb", "poster", "directors", "synopsis", "genres", "showable"]
    assert reading.corpus.items[columns].to_numpy().tolist()[:2] == [
        ["The Long Pier", "1952", "0000011", "http://e.org/1", ["Ann"], "Boats.", ["Crime"], True],
        ["Short Pier", "1990", "", "", [], "", ["Comedy"], True],
    ]
    assert reading.skipped == {"metadata for an unknown item": 1}
    assert "2: The Long Pier (1951) is now Short Pier (1990)" in reading.notes[0]


@pytest.mark.parametrize(
    ("text", "item", "poster", "showable"),
    [
        ("item,synopsis\n2,New.\n", "2", "http://e.org/1", False),
        ("item,title\n2,The Long Pier\n", "2", "", True),
        ("item,title\n3,fog\n", "3", "http://e.org/3", True),
        ("item,year\n3,2010\n", "3", "", False),
        ("item,title,imdb\n3,Nebel,tt0000013\n", "3", "http://e.org/3", True),
        ("item,title,imdb\n3,Fog (1988),14\n", "3", "", True),
        ("item,title,poster\n3,Rain,http://e.org/new\n", "3", "http://e.org/new", True),
    ],
)
def test_what_partial_metadata_settles(mismatched, write, text, item, poster, showable):
    items = read_dataset(mismatched, metadata=write("m.csv", text)).corpus.items
    assert items.loc[item, ["poster", "showable"]].tolist() == [poster, showable]


def test_a_release_or_its_movies_dat_serves_as_metadata(log, archive, release, write):
    for metadata in (archive(release), write("movies.dat", "2::Fog (1988)::Drama\n")):
        assert read_dataset(log, metadata=metadata).corpus.items.loc["2", "title"] == "Fog"


def test_ratings_outrank_a_popularity_column(folder, release, write):
    metadata = write("m.csv", "item,popularity\n1,500\n")
    items = read_dataset(folder(release), metadata=metadata).corpus.items
    assert items["popularity"].tolist() == [0, 2, 1]


@pytest.mark.parametrize(
    ("text", "message"), [("item,title\nx,Fog\n", "same ids"), ("item,hue\n1,red\n", "no details")]
)
def test_useless_metadata_is_refused(log, write, text, message):
    with pytest.raises(InputError, match=message):
        read_dataset(log, metadata=write("m.csv", text))


@pytest.mark.parametrize(
    ("text", "title", "year"),
    [
        ("Pier, The (1951) ", "The Pier", "1951"),
        ("Summer, A (Été, L') (1999)", "A Summer (L'Été)", "1999"),
        ("Wet, the Dry and the Damp, The (1966)", "The Wet, the Dry and the Damp", "1966"),
        ("Die, Robot, Die (2003)", "Die, Robot, Die", "2003"),
        ("Harbour (2006-2007)", "Harbour", "2006"),
        ("1984", "1984", ""),
        ("Plan, A", "Plan, A", ""),
    ],
)
def test_movielens_titles(text, title, year):
    assert split_title(text) == (title, year)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The Pier (1951)", "pier (1952)", True),
        ("L'été (1999)", "Summer (Ete, L') (1999)", True),
        ("Salt & Fog II (1990)", "Salt and Fog, Part 2 (1990)", True),
        ("Harbour Lights (1990)", "Harbor Lights (1990)", True),
        ("Fog (1988)", "Fog: The Movie (1988)", True),
        ("Fog (1988)", "Fog: The Return (1989)", False),
        ("Fog (1988)", "Fog (2005)", False),
        ('"Fog" (1989)', "Fog (1988)", False),
        ("Harbour Lights Forever 2 (1990)", "Harbour Lights Forever 3 (1990)", False),
        ("Damp Old Sailors (1993)", "Damper Old Sailors (1994)", False),
        ("Fog: Dawn (1988)", "Fog: Dusk (1988)", False),
    ],
)
def test_same_film(one, other, same):
    assert same_film(*split_title(one), *split_title(other)) is same
    assert same_film(*split_title(other), *split_title(one)) is same


@given(st.text(), st.integers(1900, 2020))
def test_a_film_is_itself_and_not_its_remake(title, year):
    assert same_film(title, str(year), title, str(year))
    assert not same_film(title, str(year), title, str(year + 2))
