import pytest

from seeding.readers.roles import ratings, relevance
from seeding.readers.tables import bulk
from seeding.readers.tables.intake import Intake


@pytest.fixture(autouse=True)
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(bulk, "LARGE_BYTES", 0)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ratings.csv", "userId,movieId,rating\r\n1,5,4\r\n2,5,4\r\n2,6,1\r\n"),
        ("ratings.csv", '\ufeffRatings\n"movieId";"rating"\n"5";4,5\n5.0;4\n6'),
        ("ratings.dat", "1::5::4::9\n2::5::4::9\n2::6::1::9\n"),
        ("ratings.json", "".join(f'{{"item_id": {n}, "rating": 1.0}}\n' for n in (5, 5, 6))),
    ],
)
def test_clean_ratings_never_take_the_slow_way(write, monkeypatch, name, text):
    monkeypatch.delattr(ratings, "read_table")
    assert ratings.count_rows_by_item(write(name, text), Intake()).to_dict() == {"5": 2, "6": 1}


def test_nor_do_those_in_another_encoding(write, monkeypatch):
    monkeypatch.delattr(ratings, "read_table")
    path = write("ratings.csv", "userId,movieId\n1,5\n2,5\n", "utf-16")
    assert ratings.count_rows_by_item(path, Intake()).to_dict() == {"5": 2}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("genome-scores.csv", "movieId,tagId,relevance\n1,1,0.5\n"),
        ("it's [a]*/tag_relevance.dat", "1\t0\t0.5\n"),
        ("back\\slash [1]\udce9.csv", "item,tag,relevance\n1,a,0.5\n"),
        ("glmer.csv", 'tag,item_id,score\n"wet, cold",1,0.5\n'),
    ],
)
def test_released_scores_never_take_the_slow_way(write, name, text):
    table = relevance._read_large(write(name, text), Intake())
    assert table["relevance"].tolist() == [0.5]


@pytest.mark.parametrize("title", ['"Ratings of\nlast year"\n', "Ratings\r\n", "Ratings\r\r\n"])
def test_no_row_is_skipped_with_a_title(write, monkeypatch, title):
    monkeypatch.delattr(ratings, "read_table")
    path = write("ratings.csv", f"{title}userId,movieId\n1,5\n2,6\n")
    assert ratings.count_rows_by_item(path, Intake()).to_dict() == {"5": 1, "6": 1}
