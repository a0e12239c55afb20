from datetime import UTC, datetime, timedelta

import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.preview import preview_dataset
from seeding.readers.roles import events
from seeding.readers.tables import bulk
from seeding.usage import COUNTS

EVENTS = """Tag,Action,Timestamp,User,Count
noir,view,{0},7,10
 NOIR ,Viewed,{1},7,
noir,click,{2},,2
NA,search,{2},8,1
NA,thumbs up,{2},8,3
unheard,down,{2},8,1
noir,hover,{2},8,1
,view,{2},8,1
noir,view,,8,1
"""
ISO = ("2024-01-30 08:00:00", "2024-01-31T00:30:00+01:00", "2024-01-31T00:00:00Z")
WESTERN = (*ISO[:2], "2024-01-30T19:00:00-05:00")
UNIX = (1706601600, 1706657400, 1706659200)


def totals(reading):
    return [getattr(reading.corpus.usage, name).tolist() for name in COUNTS]


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(bulk, "LARGE_BYTES", 0)
    return request.param


@pytest.mark.parametrize("times", [ISO, WESTERN, UNIX, [n * 1000 for n in UNIX]])
def test_events_become_daily_counts_with_the_same_totals(log, write, size, times, monkeypatch):
    if size == "large":
        monkeypatch.delattr(events, "read_table")
    reading = read_dataset(log, usage=write("e.csv", EVENTS.format(*times)))
    summed = write("t.csv", "tag,views,clicks,searches,ups\nnoir,11,2,0,0\nna,0,0,1,3\n")
    assert totals(reading) == totals(read_dataset(log, usage=summed))
    assert sorted(reading.events.counts().astype({"day": str}).to_numpy().tolist()) == [
        ["2024-01-30", "noir", "view", "7", 11],
        ["2024-01-31", "na", "search", "8", 1],
        ["2024-01-31", "na", "up", "8", 3],
        ["2024-01-31", "noir", "click", "", 2],
        ["2024-01-31", "unheard", "down", "8", 1],
    ]
    assert list(reading.skipped.values()) == [1, 1, 1]


def test_events_after_tomorrow_are_skipped_and_counted(log, write, size, monkeypatch):
    if size == "large":
        monkeypatch.delattr(events, "read_table")
    tomorrow = datetime.now(UTC).date() + timedelta(1)
    times = [f"{tomorrow} 23:59:59", tomorrow + timedelta(1), "2099-01-01", "2099-01-01", ""]
    rows = "".join(f"noir,view,{time},5\n" for time in times)
    reading = read_dataset(log, usage=write("e.csv", f"tag,event,time,count\n{rows}"))
    assert [reading.events.source[n] for n in ("events", "last_day")] == [5, str(tomorrow)]
    assert reading.skipped == {"event dated after tomorrow": 3, "event without a time": 1}


def test_a_line_break_in_a_tag(log, write, size):
    usage = write("e.csv", 'tag,event,time\n"noir\n",view,2024-01-01\n')
    assert totals(read_dataset(log, usage=usage))[0] == [0, 1]


def test_an_untidy_log_in_a_zip(log, archive, size):
    text = "Export\r\n\r\ntag;event;time\r\nnoir;view;31/01/2024 10:00\r\nnoir;view;01/02/2024\r\n"
    packed = archive({"week.csv": text})
    source = read_dataset(log, usage=packed).events.source
    assert [source[n] for n in ("events", "first_day", "last_day")] == [
        2,
        "2024-01-31",
        "2024-02-01",
    ]
    assert preview_dataset(log, usage=packed).tables["usage"].schema is events.EVENTS


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("noir,hover,2024-01-01,1", "no event that is one of view"),
        ("noir,view,yesterday,1", "line 2: time 'yesterday'"),
        ("noir,view,2024-01-01,1.5", "line 2: count '1.5' is not a whole number"),
        ("noir,view,2024-01-01,-1", "line 2: count '-1' is negative"),
        ("noir,view,1970-01-01,1", "no event with a tag, a time since 1990"),
        ("noir,view,2099-01-01,1", "no later than tomorrow"),
        ("17,view,2024-01-01,1", "No tag in e.csv"),
    ],
)
def test_unusable_events(log, write, size, rows, message):
    with pytest.raises(InputError, match=message):
        read_dataset(log, usage=write("e.csv", f"tag,event,time,count\n{rows}\n"))
