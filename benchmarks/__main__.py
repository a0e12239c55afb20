"""Time every feature through each interface, on generated data. Exits 1 if any row failed."""

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.bench import Bench
from benchmarks.generated import SIZES
from benchmarks.rows import HEADER, Row, misses

# Modules of `speed`, in the order in which they run.
FEATURES = [
    "startup",
    "tiles",
    "mail",
    "importing",
    "inspecting",
    "simulating",
    "studies",
    "api",
    "site",
    "search",
    "relevance",
    "recommenders",
    "network",
    "storage",
]


def parse() -> Namespace:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"all, or some of: {', '.join(FEATURES)}")
    add("--size", nargs="+", action="extend", choices=SIZES, help="small unless told")
    add("--seed", type=int, default=0, help="for the generated data")
    add("--json", type=Path, metavar="FILE", help="write the rows here too")
    add("--peer", type=Path, metavar="SCRIPT", help="a peer's load script, to run beside `tiles`")
    add("--cache", type=Path, default=user_cache_path("tagseed-benchmarks"), help="for the data")
    add("--patience", type=float, default=240, help="seconds after which a row has failed")
    add("--port", type=int, help="the first of four to use; otherwise any free ones")
    options = parser.parse_args()
    if unknown := set(options.names) - set(FEATURES):
        parser.error(f"no feature is called {min(unknown)}; choose from {', '.join(FEATURES)}")
    if options.peer and not options.peer.is_file():
        parser.error(f"there is no script at {options.peer}")
    return options


def main() -> int:
    options, rows = parse(), list[Row]()
    database = "PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite"
    print(f"Generated data (seed {options.seed}), on {database}. Pages and requests give the 95th")
    print("percentile and the mean CPU time. Memory is the whole process tree's, sampled.")
    for size in options.size or ["small"]:
        print(f"\n== {size}: {SIZES[size].summary}\n{HEADER}")
        with Bench(SIZES[size], options, rows, options.port) as bench:
            for name in filter((options.names or FEATURES).__contains__, FEATURES):
                with bench.timing(name):
                    import_module(f"benchmarks.speed.{name}").run(bench)
                if options.json:
                    run = {"data": "generated", "seed": options.seed, "database": database}
                    run["rows"] = [asdict(row) | {"met": row.met} for row in rows]
                    options.json.write_text(json.dumps(run, indent=1))
    missed = misses(rows)
    print(f"\n{sum(row.met is True for row in rows)} targets met. {len(missed)} missed or failed.")
    for row in missed:
        print(f"{row.size:8}{row}")
    return any(row.error for row in rows)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers stop too
    sys.exit(main())
