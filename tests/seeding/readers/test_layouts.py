import json

import numpy as np
import pytest

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.dataset import read_dataset


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def assert_is_the_release(reading):
    corpus = reading.corpus
    assert (reading.layout, corpus.noun) == ("MovieLens", "movie")
    assert corpus.folksonomy.tags == ["noir", "wet, cold"]
    assert corpus.folksonomy.members == ["7", "8", "9"]
    assert corpus.folksonomy.time[0] == np.datetime64("2017-07-14T02:40:00")
    assert corpus.items["title"].tolist() == ["The Long Pier", "Fog", "Untagged"]
    assert corpus.items["year"].tolist() == ["1951", "1988", "2001"]
    assert corpus.items["genres"].tolist() == [["Crime", "Drama"], [], ["Comedy"]]
    assert corpus.items["imdb"].tolist() == ["0000011", "0000012", ""]
    assert corpus.items["tmdb"].tolist() == ["21", "", ""]
    assert corpus.items["popularity"].tolist() == [0, 2, 1]
    assert corpus.genome.scores.toarray().tolist() == [[0.25, 0], [0.75, 0.5]]
    assert not reading.skipped


def test_movielens_folder(folder, release):
    assert_is_the_release(read_dataset(folder(release)))


def test_movielens_zip_with_nested_folder_and_junk(archive, release):
    files = {f"download/ml-25m/{name}": text for name, text in release.items()}
    junk = {"__MACOSX/ml-25m/._tags.csv": "x", "README.txt": "x", "download/.DS_Store": "x"}
    assert_is_the_release(read_dataset(archive(files | junk)))


def test_kaggle_copy(folder, release):
    release["tags.csv"] = release["tags.csv"].replace("1500000000", "2017-07-14 02:40:00")
    for seconds in ("1500000100", "1500000200", "1500000300"):
        release["tags.csv"] = release["tags.csv"].replace(seconds, "2018-01-01 00:00:00")
    renamed = {
        name.replace("-", "_") if "genome" in name else name.replace("s.csv", ".csv"): text
        for name, text in release.items()
    }
    assert_is_the_release(read_dataset(folder(renamed)))


def test_ml_10m_tags_keep_quotes_and_colons(folder):
    tags = ['"so bad', "a::b", "why:", " padded, too ", ""]
    files = {
        "tags.dat": "".join(f"5::1::{tag}::1200000000\n" for tag in tags),
        "movies.dat": "1::Été: Two, An (1999)::Drama\n",
        "ratings.dat": "5::1::4.5::1200000000\n",
    }
    reading = read_dataset(folder(files))
    assert reading.corpus.folksonomy.tags == ['"so bad', "a::b", "padded, too", "why:"]
    assert reading.corpus.items[["title", "popularity"]].to_numpy().tolist() == [["An Été: Two", 1]]
    assert reading.skipped == {"blank tag": 1}
    assert reading.notes == ["tags.dat, line 5: left out (blank tag)."]


@pytest.mark.parametrize("names", [("u.data", "u.item"), ("movies.dat", "ratings.dat")])
def test_releases_without_tags_say_so(folder, names):
    with pytest.raises(InputError, match="no tags"):
        read_dataset(folder(dict.fromkeys(names, "1::2::3\n")))


@pytest.mark.parametrize(
    "tagged",
    [
        {
            "user_taggedmovies-timestamps.dat": "userID\tmovieID\ttagID\ttimestamp\n"
            "4\t1\t9\t1199243045000\n4\t1\t77\t1199243045000\n"
        },
        {
            "user_taggedmovies.dat": "userID\tmovieID\ttagID\tdate_day\tdate_month\tdate_year\t"
            "date_hour\tdate_minute\tdate_second\n4\t1\t9\t2\t1\t2008\t3\t4\t5\n"
            "4\t1\t77\t2\t1\t2008\t3\t4\t5\n"
        },
    ],
)
def test_hetrec_movielens(folder, tagged):
    files = {
        "tags.dat": 'id\tvalue\n9\t"señor\n',
        "movies.dat": "id\ttitle\timdbID\timdbPictureURL\tyear\trtAudienceNumRatings\n"
        "1\tCafé\t0000011\thttp://example.org/1.jpg\t1990\t500\n2\tFog\t0000012\t\\N\t\\N\t900\n",
        "movie_genres.dat": "movieID\tgenre\n1\tCrime\n1\tDrama\n",
        "movie_directors.dat": "movieID\tdirectorID\tdirectorName\n1\tann\tAnn Lee\n",
        "movie_actors.dat": "movieID\tactorID\tactorName\tranking\n1\tb\tB\x81o\t10\n1\ta\tAl\t2\n",
        "user_ratedmovies-timestamps.dat": "userID\tmovieID\trating\ttimestamp\n4\t2\t1\t1\n",
    }
    reading = read_dataset(folder(files | tagged, encoding="latin-1"))
    first, second = reading.corpus.items.to_dict("records")
    assert reading.corpus.folksonomy.tags == ['"señor']
    assert reading.corpus.folksonomy.time[0] == np.datetime64("2008-01-02T03:04:05")
    assert (first["title"], first["genres"]) == ("Café", ["Crime", "Drama"])
    assert (first["directors"], first["actors"][0]) == (["Ann Lee"], "Al")
    assert (second["poster"], second["year"], second["popularity"]) == ("", "", 1)
    assert reading.skipped == {"unknown tag id": 1}


def test_hetrec_lastfm(folder):
    files = {
        "tags.dat": "tagID\ttagValue\n1\tdub\n",
        "artists.dat": "id\tname\turl\tpictureURL\n1\tEchoes, The (1999)\tx\thttp://example.org/e\n",
        "user_taggedartists-timestamps.dat": "userID\tartistID\ttagID\ttimestamp\n"
        "1\t1\t1\t1238536800000\n2\t1\t1\t-428720400000\n2\t5\t1\t1238536800000\n",
        "user_artists.dat": "userID\tartistID\tweight\n1\t1\t900\n2\t1\t5\n",
    }
    reading = read_dataset(folder(files))
    assert reading.corpus.noun == "artist"
    assert reading.corpus.items[["title", "popularity", "showable"]].to_numpy().tolist() == [
        ["Echoes, The (1999)", 2, True],
        ["", 0, False],
    ]
    assert "1 time before 1990 counted as unknown." in reading.notes


def test_tag_genome_2021_is_a_data_set_without_members(archive):
    files = {
        "raw/tag_count.json": json_lines({"item_id": 1, "tag_id": 0, "num": 3}),
        "raw/tags.json": json_lines({"tag": "noir", "id": 0}),
        "raw/metadata.json": json_lines(
            {"title": "Fog (1988)", "directedBy": "Ann", "starring": "Al, Bo, Jr.", "item_id": 1}
        ),
        "raw/ratings.json": json_lines(*[{"item_id": 1, "user_id": 2, "rating": 5.0}] * 2),
        "scores/tagdl.csv": "tag,item_id,score\nnoir,1,1.13\n",
        "processed/features.csv": "x\n",
    }
    corpus = read_dataset(archive({f"final/{name}": text for name, text in files.items()})).corpus
    assert (len(corpus.folksonomy), corpus.folksonomy.members) == (3, [])
    assert corpus.items.loc["1", ["actors", "popularity"]].tolist() == [["Al", "Bo, Jr."], 2]
    assert corpus.genome.scores.toarray().tolist() == [[1]]


def test_absurd_tag_count_is_refused(folder):
    files = {
        "tag_count.json": json_lines({"item_id": 1, "tag_id": 0, "num": 10**12}),
        "tags.json": json_lines({"tag": "noir", "id": 0}),
    }
    with pytest.raises(InputError, match=r"line 1.*limit"):
        read_dataset(folder(files))


def test_plain_folder(folder):
    files = {
        "Applications.TSV": "Item\tTags\na\tnoir; wet, cold\nb\tnoir;fog\n",
        "items.csv": "id,name,poster,popularity\na,Pier,javascript:x,5\nb,Fog,https://e.org/f,9\n",
        "relevance.csv": "item,tag,relevance\na,noir,0.5\n",
        "usage.csv": "tag,views,clicks,searches\nnoir,3,2,1\n",
    }
    corpus = read_dataset(folder(files)).corpus
    assert (corpus.noun, corpus.folksonomy.tags) == ("item", ["fog", "noir", "wet, cold"])
    assert corpus.items["poster"].tolist() == ["", "https://e.org/f"]
    assert corpus.items["popularity"].tolist() == [5, 9]
    assert (corpus.genome.tags, corpus.usage.views.tolist()) == (["noir"], [0, 3, 0])


@pytest.mark.parametrize(("header", "noun"), [("item", "item"), ("Movie ID", "movie")])
def test_single_file_is_known_by_its_contents(write, archive, header, noun):
    text = f"{header},tag\n1,noir\n"
    for path in (write("movies.csv", text), write("upload", text), archive({"x.txt": text})):
        corpus = read_dataset(path).corpus
        assert (corpus.noun, corpus.items["title"].tolist()) == (noun, ["1"])


def test_columns_apply_to_whichever_file_has_them(write):
    log = write("log.csv", "thing,tag,word\n1,wrong,noir\n")
    metadata = write("about.csv", "item,called,director\n1,Fog,Ann\n")
    columns = {"item": "Thing", "tag": "word", "title": "called"}
    corpus = read_dataset(log, metadata=metadata, columns=columns).corpus
    assert (corpus.folksonomy.tags, corpus.items["title"].tolist()) == (["noir"], ["Fog"])
    assert corpus.noun == "movie"


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"colour": "tag"}, "role 'colour'"), ({"member": "who"}, "no column 'who'")],
)
def test_wrong_columns_are_refused(log, columns, message):
    with pytest.raises(InputError, match=message):
        read_dataset(log, columns=columns)


def test_archive_writes_nothing_outside_its_scratch_folder(archive, tmp_path, monkeypatch):
    scratch = tmp_path / "a" / "b"
    scratch.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    read_dataset(archive({"../../applications.csv": "item,tag\n1,noir\n"}))
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["data.zip"]


def test_unusable_sources_are_explained(tmp_path, folder, archive, write, release):
    (tmp_path / "empty").mkdir()
    cut_off = write("cut.zip", archive(release).read_bytes()[:200])
    for source, message in [
        (tmp_path / "absent", "does not exist"),
        (tmp_path / "empty", "holds no files"),
        (cut_off, "damaged or incomplete"),
        (folder({"a.csv": "x", "b.csv": "y"}, "other"), "not a known data set"),
        (folder({"a/tags.csv": "x", "b/tags.csv": "y"}, "two"), "several folders"),
        (folder({"user_taggedmovies.dat": "x", "b.dat": ""}, "part"), "lacks tags.dat"),
    ]:
        with pytest.raises(InputError, match=message):
            read_dataset(source)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES"])
def test_size_limits(archive, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match="limit"):
        read_dataset(archive({"applications.csv": "item,tag\n" + "1,noir\n" * 1000}))


def test_progress_rises_to_one_and_can_cancel(archive, release):
    shares = []
    read_dataset(archive(release), progress=lambda share, step: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share, step):
        raise RuntimeError("cancelled")

    with pytest.raises(RuntimeError, match="cancelled"):
        read_dataset(archive(release), progress=cancel)
