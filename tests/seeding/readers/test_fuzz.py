"""A damaged file gives text that a database can hold, or an InputError.

TAGSEED_FUZZ_ROUNDS asks for a longer run. Each round has its own seed, so a failure repeats.
"""

import io
import os
import random
import re
import sys
import zipfile
from contextlib import suppress

import pytest

from experiment.campaigns import texts
from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.preview import preview_dataset
from seeding.readers.roles.people import read_people
from seeding.structured import wordnet
from tests.resaving import TABLES, as_bytes

ROUNDS = int(os.environ.get("TAGSEED_FUZZ_ROUNDS", "6"))
ODD = [
    *"\0\r\n\t\"',;|:<>[]{}#&\\-./ 0é²٣\uff11\u2028",
    *("", "", "\\ud800", "\\u0000", "&#0;", "&amp;#xD800;", "1e999", "1e300", "nan", "inf", "-1"),
    *("9" * 20, "9" * 5000, "[" * 2000, "0001-01-01", "9999-12-31 23:59:59-23:00", "31/02/24"),
    *("1 Jan 2024 10:00 EST", "{{", "}}", "{{ link }}", "zzfield", "zz", "\\N", "::", "null"),
]
LOG = {"applications.csv": as_bytes(TABLES["source"]).decode()}
POSTS = (
    '<posts><row Id="1" PostTypeId="1" OwnerUserId="2" CreationDate="2020-01-02T03:04:05" '
    'Tags="|a|b|" Title="Why" Body="&lt;p&gt;So" ViewCount="3"/></posts>'
)
# The last file is damaged most often.
DATA_SETS = {
    "log": LOG,
    "times": {"t.csv": "item,tag,time\n1,a,25/01/2024 10:00\n2,b,3 Feb 2024\n3,c,2024-01-01\n"},
    "unix times": {"t.csv": "item,tag,time\n1,a,1500000000\n2,b,1500000001\n"},
    "lists": {"t.csv": 'item,tags,text\n1,"[""a"", ""b""]",x #y\n2,<a><b>,z\n3,"[\'c\']",w\n'},
    "json lines": {"t.json": '{"item": 1, "tag": "a", "time": 1500000000}\n' * 2},
    "items": LOG
    | {
        "items.csv": "id,title,release_date,genres,poster_path,imdb,popularity\n"
        "10,\"Fog, The (1999)\",36000,\"[{'name': 'a'}]\",/a.jpg,tt01,2.5\n"
    },
    **{
        part: LOG | {f"{part}.csv": as_bytes(TABLES[part]).decode()}
        for part in ("relevance", "usage", "judgements", "follows")
    },
    "events": LOG | {"usage.csv": "tag,event,time,member,count\naño,view,2024-01-25,1,2\n"},
    "stack exchange": {"Posts.xml": POSTS},
    "who-posted-what": {"current": f"42|{'ab' * 16}|2004-11-04 02:25:05.37+00|a\n" * 2},
    "citeulike-a": {
        "tags.dat": "a\nb\n",
        "users.dat": "1 1\n",
        "item-tag.dat": "2 1 0\n1 1\n",
        "raw-data.csv": "doc.id,raw.title,raw.abstract\n1,A,b\n2,C,d\n",
    },
    "hetrec": {
        "tags.dat": "id\tvalue\n1\ta\n",
        "movies.dat": "id\ttitle\tyear\trtID\n1\tFog\t1999\tfog_1999\n",
        "movie_actors.dat": "movieID\tactorName\tranking\n1\tAl\t1\n",
        "user_taggedmovies.dat": "userID\tmovieID\ttagID\tdate_day\tdate_month\tdate_year\t"
        "date_hour\n7\t1\t1\t29\t10\t2006\t23\n",
    },
    "genome 2021": {
        "tags.json": '{"tag": "a", "id": 1}\n',
        "tag_count.json": '{"item_id": 1, "tag_id": 1, "num": 2}\n',
    },
}


def damaged(text, chance):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces) + 1)
        pieces[at : at + chance.choice((0, 1, 1, 3))] = [chance.choice(ODD)]
    return "".join(pieces)


def rounds(files):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        name = chance.choice([*files, *list(files)[-1:] * 3])
        changed = damaged(files[name], chance)
        print(seed, name, ascii(re.sub(r"(.)\1{30,}", r"\1\1\1...", changed)))
        yield files | {name: changed}


def assert_storable(*values):
    for value in values:
        if isinstance(value, list):
            assert_storable(*value)
        else:
            assert not re.search(r"[\0\ud800-\udfff]", str(value))


def read_or_refuse(path):
    try:
        # A chosen header becomes a job's argument.
        assert_storable([table.header.cells for table in preview_dataset(path).tables.values()])
        reading = read_dataset(path)
    except InputError as error:
        return assert_storable(error)
    corpus = reading.corpus
    assert_storable(corpus.folksonomy.tags, corpus.folksonomy.members, corpus.folksonomy.items)
    assert_storable(corpus.items.to_numpy().tolist(), reading.notes)


@pytest.mark.parametrize("kind", DATA_SETS)
def test_data_sets(folder, kind):
    assert len(read_dataset(folder(DATA_SETS[kind])).corpus.folksonomy)
    for files in rounds(DATA_SETS[kind]):
        read_or_refuse(folder(files))


@pytest.mark.parametrize(
    "content", ["item,tag,by\0\n1,a,b\n", '{"item": 1, "tag": "a", "\\ud800": 2}\n']
)
def test_a_header_holds_nothing_that_postgresql_refuses(write, content):
    path = write("log.csv", content)
    assert read_dataset(path).corpus.folksonomy.tags == ["a"]
    read_or_refuse(path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf_8(write):
    notes = read_dataset(write("a\udcf1o.csv", "item,tag\n1,a\n2,\n")).notes
    assert notes == ["ao.csv, line 3: left out (blank tag)."]


def test_zips(write):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(zipfile.ZipInfo("a/log.csv"), "item,tag\n1,a\n", zipfile.ZIP_DEFLATED)
    for seed in range(ROUNDS * 3):
        chance, data = random.Random(seed), bytearray(saved.getvalue())
        for _ in range(2):
            data[chance.randrange(len(data))] = chance.choice((0, 8, 255, chance.randrange(256)))
        read_or_refuse(write("data.zip", bytes(data)))


def test_people(write):
    for files in rounds({"p": 'email,member,name\na@b.org,1,Al\n"Bo <b@b.org>",2,\n'}):
        try:
            people = read_people(write("people.csv", files["p"])).people
        except InputError as error:
            assert_storable(error)
        else:
            assert_storable([[one.email, one.member, one.name] for one in people])


def test_wordnet(folder):
    words = sorted({word.replace(" ", "_") for _, word, *_ in wordnet._MARKED})
    whole = dict.fromkeys(wordnet.FILES, "") | {
        "data.adv": "  1 The licence\n",
        "noun.exc": "hues chromatic\n",
        "index.noun": "".join(f"{word} n 1 0 1 0 01\n" for word in words),
        "cntlist.rev": "chromatic%1:07:00:: 1 5\n",
        "data.noun": "01 07 n 01 chromatic 0 002 ! 01 n 0101 ~ 01 n 0000 | a gloss\n",
    }
    assert wordnet.compile_wordnet(folder(whole)).words == len(words)
    for files in rounds({name: text for name, text in whole.items() if text}):
        with suppress(InputError):
            assert_storable(wordnet.compile_wordnet(folder(files)).licence)


def test_mail_texts():
    for mail in rounds({"subject": "{{ title }}", "body": "Hi {{ name }}\n\n[Go]({{ link }})"}):
        with suppress(InputError):
            texts.check_subject(mail["subject"])
            texts.check_body(mail["body"])
            letter = texts.merge(*mail.values(), dict.fromkeys(texts.FIELDS, "x"), "u")
            assert not re.search(r"[\0\r\n]", letter.subject)


@pytest.mark.parametrize("start", ["zzfield{{ name }}", "zzfi&#101;ldxzz"])
def test_mail_that_would_break_when_merged_is_refused(start):
    with pytest.raises(InputError, match="reserved"):
        texts.check_body(start + " {{ link }}")
