"""An event log: a row for each view, click, search or thumb, or for a count of them.

A large, regular file is counted in DuckDB (see `tables.bulk`), and any other after `read_table`.
"""

import hashlib
import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.event_log import KINDS, EventLog, database
from seeding.folksonomy import EARLIEST_TIME, tag_key
from seeding.phrases import storable
from seeding.readers.tables import bulk
from seeding.readers.tables.cells import numbers
from seeding.readers.tables.headers import Schema, header_key
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.table import read_table
from seeding.readers.tables.times import LATEST, times

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EVENTS = Schema(
    ("tag", "event", "time"),
    ("member", "count"),
    synonyms={
        "event": "eventtype eventname action kind type",
        "time": "eventtime day",
        "count": "n events total",
    },
)
MOST_IN_A_ROW = 2**32 - 1
_NAMES = {
    "view": "views viewed impression",
    "click": "clicks clicked",
    "search": "searches searched",
    "up": "ups upvote thumbsup thumbup like",
    "down": "downs downvote thumbsdown thumbdown dislike",
}
_KIND_OF = {name: KINDS.index(kind) for kind in KINDS for name in (kind, *_NAMES[kind].split())}
_NO_TAG, _NO_TIME = "event without a tag", "event without a time"
_OTHER_KIND = "event other than a view, click, search, up or down"
_FUTURE = "event dated after tomorrow"

# ISO 8601 or Unix time, down to nanoseconds. Casts that may meet a zone are slow, as are slices.
_DAY = """CASE
    WHEN NOT contains(time, '-') THEN CASE WHEN strlen(split_part(time, '.', 1)) IN (10, 13, 16, 19)
        THEN DATE '1970-01-01' + (left(time, 10)::BIGINT // 86400)::INT ELSE error('time') END
    WHEN strlen(time) > 10 AND (contains(time, '+') OR time LIKE '__________%-%')
        THEN make_timestamp(epoch_us(time::TIMESTAMPTZ))::DATE
    ELSE time::TIMESTAMP::DATE END"""
_COUNT = """CASE WHEN count IS NULL THEN 1
    WHEN count::UINTEGER::VARCHAR = count THEN count::UINTEGER ELSE error('count') END"""


def read_events(path: Path, intake: Intake) -> EventLog:
    """The log's file lasts as long as the log does."""
    folder = Path(tempfile.mkdtemp(prefix="tagseed-events-"))
    try:
        log = _read_large(path, folder / "daily", intake) or _read(path, folder / "daily", intake)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(log, shutil.rmtree, folder, ignore_errors=True)
    return log


def _too_late() -> date:
    """Tomorrow is allowed, since a log in local time can be that far ahead of UTC."""
    return datetime.now(UTC).date() + timedelta(2)


def _read(path: Path, target: Path, intake: Intake) -> EventLog:
    table = read_table(path, EVENTS, intake)
    table = table.without(table["tag"] == "", _NO_TAG)
    kinds = pd.Series(_kinds(table["event"]), table.cells.index)
    if len(kinds) and (kinds < 0).all():
        raise InputError(
            f"{path.name} has no event that is one of {', '.join(KINDS)}: it has "
            f"{first_few([repr(name[:40]) for name in table['event'].unique()])}. Rename them."
        )
    table = table.without(kinds < 0, _OTHER_KIND)
    time = times(table)
    table = table.without(~(time >= EARLIEST_TIME), _NO_TIME)
    table = table.without(time.loc[table.cells.index] >= pd.Timestamp(_too_late()), _FUTURE)
    events = pd.DataFrame({"day": time, "kind": kinds, "count": 1}).loc[table.cells.index]
    if "count" in table and len(events):
        count = numbers(table, "count", counts=True).fillna(1)
        if (wrong := (count % 1 != 0) | (count > MOST_IN_A_ROW)).any():
            table.refuse("count", wrong, f"is not a whole number up to {MOST_IN_A_ROW:,}.")
        events["count"] = count.astype(np.int64)
    spelling, spellings = pd.factorize(table["tag"])
    key, keys = _encode(map(tag_key, spellings))
    member, members = _encode(table["member"] if "member" in table else [""] * len(events))
    with database() as db:
        db.register("events", events.assign(key=key[spelling], member=member))
        _write_daily(db, "SELECT * REPLACE (day::DATE AS day) FROM events", target, path, intake)
        return _log(db, path, target, keys, members)


def _read_large(path: Path, target: Path, intake: Intake) -> EventLog | None:
    """None if the file is small, or has something that only the slower reader can judge."""
    with bulk.large_table(path, EVENTS, intake) as large:
        return _stream(large, path, target, intake) if large else None
    return None


def _stream(large: bulk.LargeTable, path: Path, target: Path, intake: Intake) -> EventLog | None:
    """One pass finds the distinct texts, which are tidied here, and a second counts by code."""
    db = large.db
    cell = {
        role: role if role in large.header.positions else "NULL::VARCHAR" for role in EVENTS.roles
    }
    texts = (f"coalesce({cell[role]}, '') AS {role}" for role in ("tag", "event", "member"))
    db.execute(f"""CREATE VIEW file AS
        SELECT {", ".join(texts)}, time, {cell["count"]} AS count FROM ({large.rows})""")
    query = """SELECT tag, event, undated, member, count(*) AS n
        FROM (SELECT *, time IS NULL AS undated FROM file)
        GROUP BY GROUPING SETS ((tag, event, undated), (member))"""
    found = large.query(query, intake.part(0, 0.3))
    uses, people = found[found["member"].isna()], found.loc[found["member"].notna(), ["member"]]
    tags, ids = large.tidied(uses["tag"], "tag"), large.tidied(people["member"], "member")
    kinds = _kinds(uses["event"])
    faults = [tags == "", kinds < 0, uses["undated"].to_numpy(bool)]
    reasons = np.select(faults, [_NO_TAG, _OTHER_KIND, _NO_TIME], "")
    if not (usable := reasons == "").any():
        return None
    key, keys = _encode(map(tag_key, tags[usable]))
    member, members = _encode(ids)
    db.register("uses", uses.loc[usable, ["tag", "event"]].assign(key=key, kind=kinds[usable]))
    db.register("people", people.assign(code=member))
    # The planner cannot tell how long the file is, and must never hold it in memory for a join.
    db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
    coded = f"""SELECT {_DAY} AS day, key, kind, code AS member, {_COUNT} AS count
        FROM file JOIN uses USING (tag, event) JOIN people USING (member) WHERE time NOTNULL"""
    _write_daily(db, coded, target, path, intake.part(0.3, 1))
    log = _log(db, path, target, keys, members)
    first, last = log.source["first_day"], log.source["last_day"]
    if first < str(EARLIEST_TIME)[:10] or last >= str(LATEST):
        return None
    if last >= (late := str(_too_late())):
        # Rare, so only such a file pays for two more passes.
        query = f"SELECT count(*) AS n FROM ({coded}) WHERE day >= DATE '{late}'"
        future = int(large.query(query, intake.part(1, 1))["n"][0])
        past = f"SELECT * FROM ({coded}) WHERE day < DATE '{late}'"
        _write_daily(db, past, target, path, intake.part(1, 1))
        log = _log(db, path, target, keys, members)
        intake.skipped[_FUTURE] += future
    skipped = uses["n"][~usable].groupby(reasons[~usable]).sum()
    intake.skipped.update(Counter({str(reason): int(n) for reason, n in skipped.items()}))
    return log


def _write_daily(
    db: "DuckDBPyConnection", events: str, target: Path, path: Path, intake: Intake
) -> None:
    daily = f"""SELECT day, key::INT AS key, kind::TINYINT AS kind, member::INT AS member,
        sum(count)::BIGINT AS count FROM ({events}) GROUP BY ALL HAVING sum(count) > 0"""
    copy = f"COPY ({daily}) TO {bulk.literal(str(target))} (FORMAT parquet, USE_TMP_FILE false)"
    bulk.watched(db, copy, path.name, intake)


def _log(
    db: "DuckDBPyConnection", path: Path, target: Path, keys: list[str], members: list[str]
) -> EventLog:
    query = "SELECT sum(count), min(day)::VARCHAR, max(day)::VARCHAR FROM read_parquet(?)"
    [(events, first, last)] = db.execute(query, [str(target)]).fetchall()
    if not events:
        raise InputError(
            f"{path.name} has no event with a tag, a time since 1990 and no later than "
            "tomorrow, and a count above 0. Check those columns."
        )
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    source = {"name": storable(path.name), "sha256": digest, "events": events}
    return EventLog(keys, members, target, source | {"first_day": first, "last_day": last})


def _kinds(events: pd.Series) -> np.ndarray:
    codes, names = pd.factorize(events)
    return np.array([_KIND_OF.get(header_key(name), -1) for name in names], np.int8)[codes]


def _encode(texts: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    codes, distinct = pd.factorize(np.array(list(texts), dtype=object), sort=True)
    return codes.astype(np.int32), distinct.tolist()
