import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.preview import preview_dataset


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "applications.csv").write_text("item,tag\n1,noir\n2,NA\n")
    return tmp_path


def rows_of(reading):
    return reading.corpus.judgements[["item", "tag", "score"]].to_numpy().tolist()


def test_a_folders_judgements_are_read_with_an_account_of_what_is_left_out(folder):
    (folder / "judgements.csv").write_text(
        "userId,movieId,Tag,Answer\na,1,noir,5\nb,1,noir,-1\na,2,NA,2\na,2,,3\na,9,noir,1\na,1,x,\n"
    )

    reading = read_dataset(folder)

    assert rows_of(reading) == [["1", "noir", 5], ["2", "NA", 2], ["9", "noir", 1]]
    assert reading.skipped == {"incomplete judgement": 2}
    assert "not sure" in " ".join(reading.notes)
    assert "lacks (id 9)" in " ".join(reading.notes)
    assert "judgements" in preview_dataset(folder).tables


def test_the_2021_survey_is_read_with_its_list_of_tags(folder):
    (release := folder / "release").mkdir()
    (release / "tags.json").write_text('{"tag": "noir", "id": 7}\n')
    survey = release / "survey_answers.json"
    survey.write_text(
        '{"user_id": 3, "item_id": 1, "tag_id": 7, "score": 4}\n'
        '{"user_id": 3, "item_id": 1, "tag_id": 8, "score": 4}\n'
    )
    (release / "tag_count.json").write_text('{"item_id": 1, "tag_id": 7, "num": 2}\n')

    for source, given in ((folder, survey), (folder, release), (release, None)):
        assert rows_of(read_dataset(source, judgements=given)) == [["1", "noir", 4]]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1,noir,5\n1,noir,0.7", r"line 3: score '0.7' is not from 1 to 5"),
        ("1,noir,yes", "is not a number"),
        ("1,noir,-1", "no row with an item, a tag and a score"),
        ("tt1,noir,5", "No item in answers.csv is in the data set"),
    ],
)
def test_unusable_judgements_are_refused(folder, rows, problem):
    (path := folder / "answers.csv").write_text(f"item,tag,score\n{rows}\n")

    with pytest.raises(InputError, match=problem):
        read_dataset(folder, judgements=path)
