import csv
import io
from contextlib import suppress
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.roles.applications import read_applications

CLEAN = "member,item,tag,time\n1,10,año,2024-01-25 10:00:00\n2,1200,NA,2024-02-03 00:00:00\n"
ROWS = [
    ["10", "año", "1", pd.Timestamp("2024-01-25 10:00")],
    ["1200", "NA", "2", pd.Timestamp("2024-02-03")],
]
rewrites_its_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n,,,\n")),
        'Our "tags,,,\n\n' + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("member,item,tag,time", "User ID,MOVIE_ID,Tag ,Timestamp"),
        CLEAN.replace("\n2,", "\nmember,item,tag,time\n2,"),
        CLEAN.replace("ñ", "n\u0303").replace("NA", "NA\0"),
        CLEAN.replace("año", "\x1b[32maño\x1b[0m"),
        *(CLEAN.replace("1200", spelt) for spelt in ("1200.0", '"1,200"', "1.200E+03")),
    ],
)
def test_ways_of_saving_change_nothing(write, saved):
    assert read_applications(write("log.csv", saved)).to_numpy().tolist() == ROWS


def test_workbook_with_numeric_ids_and_a_cover_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this export"])
    sheet = workbook.create_sheet()
    for row in [["Tags"], [], ["item", "tag", "member", "time"]]:
        sheet.append(row)
    for item, tag, member, time in ROWS:
        sheet.append([int(item), tag, float(member), time.to_pydatetime()])
    workbook.save(tmp_path / "log.xlsx")
    assert read_applications(tmp_path / "log.xlsx").to_numpy().tolist() == ROWS
    assert len(read_dataset(tmp_path / "log.xlsx").corpus.folksonomy) == 2


def test_tags_stay_text_and_lose_only_the_formula_guard(write):
    written = ["NA", "null", "007", "9/11", "1.0", "'=1+1", "'@x", "'-ish", "''=a", "'80s"]
    log = read_applications(write("log.csv", "item,tag\n" + "".join(f"1,{t}\n" for t in written)))
    assert log["tag"].tolist() == [*written[:5], "=1+1", "@x", "-ish", "'=a", "'80s"]


@pytest.mark.parametrize("cell", ["a b|c", "a b; c", '"a b, c"', "\"['a b', 'c']\""])
def test_tags_column_holds_a_list(write, cell):
    log = read_applications(write("log.csv", f"item,tags,time\n1,{cell},2024-01-31\n"))
    assert log["tag"].tolist() == ["a b", "c"]


@pytest.mark.parametrize(
    "spelt",
    [
        "2024-01-31T14:30:00Z",
        "2024-01-31T15:30:00+01:00",
        "2024/01/31 14:30",
        "31/01/2024 14:30",
        "31.01.24 14:30",
        "1/31/2024 2:30 PM",
        "31 Jan 2024 14:30",
        "20240131143000",
        "1706711400",
        "1706711400000",
        "45322.6041666667",
    ],
)
def test_spellings_of_a_time(write, spelt):
    times = read_applications(write("log.csv", f"item,tag,time\n1,a,{spelt}\n1,b,\n"))["time"]
    assert times[0] == pd.Timestamp("2024-01-31 14:30")
    assert pd.isna(times[1])


def test_one_clear_date_settles_the_order_of_all(write):
    log = read_applications(write("log.csv", "item,tag,time\n1,a,01/02/2024\n1,b,13/02/2024\n"))
    assert log["time"].dt.month.tolist() == [2, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("item,tag\n\n", "no rows"),
        ("item,word\n1,a\n", "no column for tag.*'word'.*map a column"),
        ("item,tag,Tag\n1,a,b\n", "two columns"),
        ('item,tag\n1,a\n2,"b\n3,c\n', "line 3: a quotation mark"),
        ("item,tag\n1,a\n2,b,c\n", "line 3: more cells"),
        ("item,tag\n1.23457E+11,a\n", "line 2.*rounded"),
        (f"item,tag\n1,{'a' * 1001}\n", "line 2.*longer than 1,000"),
        ("item,tag,time\n1,a,01/02/2024\n", "line 2: time '01/02/2024'.*day or the month"),
        ("item,tag,time\n1,a,13/02/2024\n1,b,02/13/2024\n", "line 3.*day first"),
        ('item,tag,time\n1,"a\nb",2024-01-01\n1,b,now\n', "line 4: time 'now'"),
        ("item,tag,time\n1,a,2024-02-30\n", "line 2.*not a time"),
        (b"\x89PNG\r\n\x1a\n\x81\x8d\x00", "not text"),
    ],
)
def test_refusals_name_the_place_and_cause(write, content, message):
    with pytest.raises(InputError, match=f"log.csv.*{message}"):
        read_applications(write("log.csv", content))


def test_an_import_counts_and_names_what_it_leaves_out(write):
    text = "member,item,tag\n1,1,a\n1,1,A\n1,2,\n1,,b\n1,3,c,d\n"
    reading = read_dataset(write("log.csv", text))
    reasons = ["repeated application", "blank tag", "blank item", "more cells than the header"]
    assert reading.skipped == dict.fromkeys(reasons, 1)
    assert "log.csv, line 6: left out (more cells than the header)." in reading.notes


def test_a_failed_lookup_is_no_member_and_no_item(write):
    reading = read_dataset(write("log.csv", "member,item,tag\n#N/A,1,a\n#N/A,1,a\n7,#REF!,b\n"))
    folksonomy = reading.corpus.folksonomy
    assert (len(folksonomy), folksonomy.members, folksonomy.items) == (2, [], ["1"])
    assert reading.skipped == {"blank item": 1}


def saved_tags(write, tags, encoding, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("item", "tag"), *enumerate(tags)])
    return read_applications(write("log.csv", text.getvalue(), encoding))["tag"].tolist()


def tags_of(alphabet):
    tag = st.text(alphabet, min_size=1).map(str.strip).filter(bool)
    return st.lists(tag, min_size=1, max_size=8)


@rewrites_its_file
@given(
    tags_of('ab,;|"\n :éñ©€’日本Ж☃'),  # noqa: RUF001
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(",;\t"),
)
@example(["::bЖ"], "utf-8", ",")
def test_any_tags_survive_saving(write, tags, encoding, separator):
    assert saved_tags(write, tags, encoding, separator) == tags


@rewrites_its_file
@given(tags_of("abc éèñüçÅ"))
def test_accents_survive_windows_1252(write, tags):
    assert saved_tags(write, tags, "cp1252") == tags


@rewrites_its_file
@given(
    st.datetimes(datetime(1991, 1, 1), datetime(2060, 1, 1)),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d.%m.%Y %H:%M:%S", "%d %b %Y %I:%M:%S %p"]),
)
def test_any_time_survives_saving(write, time, form):
    log = read_applications(write("log.csv", f"item,tag,time\n1,a,{time:{form}}\n"))
    assert log["time"][0] == time.replace(microsecond=0)


@rewrites_its_file
@given(st.integers(0, len(CLEAN)), st.binary(max_size=6), st.integers(0, 8))
def test_a_damaged_file_is_read_or_refused(write, at, inserted, removed):
    clean = CLEAN.encode()
    with suppress(InputError):
        read_dataset(write("log.csv", clean[:at] + inserted + clean[at + removed :]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_file_keeps_its_late_accents_and_its_line_numbers(write, monkeypatch, encoding):
    monkeypatch.setattr("seeding.readers.files.SAMPLE_BYTES", 1)
    tags = ["a"] * 20_000 + ["é€"] * 30_000
    assert saved_tags(write, tags, encoding) == tags
    with pytest.raises(InputError, match="line 302: tag"):
        saved_tags(write, [*tags[:300], "a" * 1001, "b"], encoding)
