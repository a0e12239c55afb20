"""The benchmark command measures whole process trees, and judges each row on its own."""

import subprocess
import sys
from argparse import Namespace

from benchmarks.bench import Bench
from benchmarks.generated import SIZES
from benchmarks.measuring import measured
from benchmarks.rows import misses

# It ends on its own CPU clock, so a busy machine changes nothing.
WORK = (
    "import time; held = b'x' * 150_000_000\nwhile time.process_time() < 0.5: pass\ntime.sleep(0.5)"
)
PARENT = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {WORK!r}])"


def test_a_grandchild_is_counted():
    started = []
    with measured(started) as figures:
        started.append(subprocess.Popen([sys.executable, "-c", PARENT]))
        started[0].wait()

    assert figures["cpu"] >= 0.5
    assert figures["megabytes"] > 150


def test_rows_are_judged_and_a_failure_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    rows, target = [], {"seconds": 2, "megabytes": 100}
    with Bench(SIZES["small"], Namespace(cache=tmp_path, seed=0, patience=60), rows, None) as bench:
        bench.command("no_such_command")
        for name, seconds, megabytes in [("within", 2, 50), ("slow", 3, 50), ("large", 1, 400)]:
            with bench.row("command", name, small=target) as row:
                row.figures = {"seconds": seconds, "megabytes": megabytes}
        with bench.row("command", "set for another size", usual=target) as row:
            row.figures = {"seconds": 9, "megabytes": 900}

    assert [row.met for row in rows] == [False, True, False, False, None]
    assert [row.name for row in misses(rows)] == ["no_such_command", "large", "slow"]
    assert "MISSED 4.00x" in str(rows[3])
