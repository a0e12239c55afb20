"""Import an event log. Target: 50 million events in under 60 s and 1 GB.

    python -m benchmarks.usage [EVENTS]

A year's events, in order, for 65,000 tags and 160,000 members. Few share a day, tag, kind and
member, which is the hard case.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import show

TAGS, MEMBERS = 65_000, 160_000


def generate(folder: Path, events: int) -> None:
    import duckdb

    def draw(salt: int) -> str:
        return f"(hash(i + {salt * events}) % 1000003 / 1000003)"

    duckdb.execute(f"""
        SET enable_progress_bar = false;
        COPY (SELECT i % 5000 AS member, i % 9001 AS item, 'tag ' || i % {TAGS} AS tag
            FROM range({2 * TAGS}) AS rows(i)) TO '{folder / "applications.csv"}';
        COPY (SELECT 'tag ' || floor(pow({TAGS}, {draw(1)}))::INT AS tag,
            CASE WHEN {draw(2)} < 0.9 THEN 'view'
                ELSE ['click', 'search', 'up', 'down'][1 + i % 4] END AS event,
            make_timestamp((1704067200 + i * 31536000 // {events}) * 1000000) AS time,
            floor({MEMBERS} * pow({draw(3)}, 3))::INT AS member
            FROM range({events}) AS rows(i)) TO '{folder / "usage.csv"}'
    """)


def main(events: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data, home = Path(scratch, "data"), Path(scratch, "home")
        data.mkdir()
        # In a process of its own, since a child's peak memory starts at its parent's.
        subprocess.run([sys.executable, __file__, str(events), str(data)], check=True)
        show(f"Log of {events:,} events", f"{(data / 'usage.csv').stat().st_size / 1e9:.2f} GB")
        program = Path(sys.executable).with_name("tagseed")
        command = [program, "import_dataset", data, "--name", "log", "--json"]
        start = time.perf_counter()
        environment = os.environ | {"TAGSEED_HOME": str(home), "DATABASE_URL": ""}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
            printed = child.stdout.read()
            _, _, used = os.wait4(child.pid, 0)
        show("Import, with start-up", f"{time.perf_counter() - start:.1f} s")
        show("  processor time", f"{used.ru_utime + used.ru_stime:.1f} s")
        show("  peak memory", f"{used.ru_maxrss * 1024 / 1e9:.2f} GB")
        show("  rows skipped", f"{json.loads(printed)['skipped']:,}")
        [stored] = home.glob("snapshots/*/events.parquet")
        counted = json.loads(stored.with_name("manifest.json").read_text())["source"]["events"]
        show("  events counted", f"{counted:,}")
        show("  daily counts on disk", f"{stored.stat().st_size / 1e9:.2f} GB")


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 50_000_000
    generate(Path(sys.argv[2]), size) if sys.argv[2:] else main(size)
