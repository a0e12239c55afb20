import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset


def test_usage_follows_the_folksonomys_tags(log, write):
    text = "Tag,Views,Clicks,Searches,Thumbs up\nnoir,10,1,,2\n NOIR ,5,1,3,0\nunheard,9,9,9,9\n"
    reading = read_dataset(log, usage=write("u.csv", text))
    usage = reading.corpus.usage
    assert reading.corpus.folksonomy.keys == ["na", "noir"]
    totals = [usage.views, usage.clicks, usage.searches, usage.ups, usage.downs]
    assert [total.tolist() for total in totals] == [[0, 15], [0, 2], [0, 3], [0, 2], [0, 0]]
    assert reading.skipped == {"usage of a tag that nobody applied": 1}


@pytest.mark.parametrize("spelt", ["1234", "1,234", "1.234", "1\xa0234", "1234,0", "1.234E3"])
def test_spellings_of_a_count(log, write, spelt):
    usage = write("u.csv", f"tag;views;clicks;searches\nnoir;{spelt};0;0\n")
    assert read_dataset(log, usage=usage).corpus.usage.views[1] == 1234


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tag,views,clicks\nnoir,1,1\n", "no column for searches"),
        ("tag,views,clicks,searches\nnoir,-1,0,0\n", "line 2: views '-1' is negative"),
        ("tag,views,clicks,searches\nnoir,many,0,0\n", "line 2: views 'many'"),
        ("tag;views;clicks;searches\nnoir;2.000;0;0\n", "decimals or thousands"),
        ("tag,views,clicks,searches\n17,1,0,0\n", "No tag in u.csv"),
    ],
)
def test_unusable_usage(log, write, text, message):
    with pytest.raises(InputError, match=message):
        read_dataset(log, usage=write("u.csv", text))
