"""Tables with a row for each post, and who follows whom."""

import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.roles.hashtags import hashtags_in

TWEETS = (
    "id,user,created_at,text\n"
    '1,ann,Wed Oct 10 20:19:24 +0000 2018,"Wet, #rain #bike"\n'
    "2,bob,Thu Oct 11 08:00:00 +0200 2018,#sun\n"
    "3,cy,Thu Oct 11 09:00:00 +0000 2018,nothing\n"
)


def tags_of(reading):
    return reading.corpus.folksonomy.to_frame()["tag"].tolist()


@pytest.mark.parametrize(
    ("header", "cell", "tags"),
    [
        ("hashtags", "rain bike", ["rain", "bike"]),
        ("hashtags", "#rain, #bike", ["rain", "bike"]),
        ("hashtags", "old town;bike", ["old town", "bike"]),
        ("tags", "#rain #bike", ["rain", "bike"]),
        ("tags", "old town", ["old town"]),
        ("tags", "c#;#1", ["c#", "#1"]),
        ("tags", "<rain><bike>", ["rain", "bike"]),
    ],
)
def test_lists_keep_their_order(write, header, cell, tags):
    assert tags_of(read_dataset(write("log.csv", f'item,{header}\n1,"{cell}"\n'))) == tags


def test_what_counts_as_a_hashtag():
    text = "#Go! (#café) #1 C# a#b &#39; https://example.org/#top #हिन्दी #2024_tour"
    assert hashtags_in(text) == ["Go", "café", "हिन्दी", "2024_tour"]


def test_hashtags_come_from_the_text_which_the_item_keeps(write):
    reading = read_dataset(write("tweets.csv", TWEETS))

    assert tags_of(reading) == ["rain", "bike", "sun"]
    assert reading.corpus.items["synopsis"].to_dict() == {"1": "Wet, #rain #bike", "2": "#sun"}
    assert str(reading.corpus.folksonomy.time[-1]) == "2018-10-11T06:00:00"


def test_a_column_of_tags_and_given_details_come_before_the_text(folder):
    log = "tweet_id,hashtags,text\n1,rain,Wet #other\n2,sun,Dry\n"
    items = "item,title,synopsis\n2,Two,Given\n1,One,\n"
    reading = read_dataset(folder({"applications.csv": log, "items.csv": items}))

    assert (tags_of(reading), reading.corpus.noun) == (["rain", "sun"], "tweet")
    assert reading.corpus.items["synopsis"].to_dict() == {"2": "Given", "1": "Wet #other"}


@pytest.mark.parametrize(
    ("log", "message"),
    [("item,text\n1,noir\n", "no #hashtag"), ("id,thing,tag\n1,a,noir\n", "no column for item")],
)
def test_nothing_is_guessed(write, log, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write("log.csv", log))


def test_a_tagmaps_table_is_of_photos_tagged_when_published(write):
    table = (
        "origin_id,guid,user_guid,post_create_date,post_publish_date,post_body,hashtags\n"
        "2,p1,u1,1999-01-01,2010-05-23,,water;bridge\n2,p2,u2,,2011-01-01,,\n"
    )
    corpus = read_dataset(write("city.csv", table)).corpus

    data = corpus.folksonomy
    assert (corpus.noun, data.items, data.members) == ("photo", ["p1"], ["u1"])
    assert str(data.time[0]) == "2010-05-23T00:00:00"


def test_follows_keep_their_direction_and_faulty_rows_are_counted(folder):
    follows = "followee,follower\nbob,ann\nbob,ann\nann,ann\n,bob\nann,dee\n"
    reading = read_dataset(folder({"tweets.csv": TWEETS, "follows.csv": follows}))

    assert reading.corpus.follows.to_dict("list") == {
        "member": ["ann", "dee"],
        "follows": ["bob", "ann"],
    }
    faults = ("repeated follow", "member following themselves", "incomplete follow")
    assert [reading.skipped[fault] for fault in faults] == [1, 1, 1]


def test_follows_must_be_between_the_logs_members(write, log):
    follows = write("graph.csv", "member,follows\n1,2\n")
    with pytest.raises(InputError, match="names no members"):
        read_dataset(log, follows=follows)
    with pytest.raises(InputError, match="Use the same ids"):
        read_dataset(write("tweets.csv", TWEETS), follows=follows)
