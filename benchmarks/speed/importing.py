"""Imports. Results are stored, so commands get one data set and the admin another, both alike.

Other features ask for these two; whichever is first has the import's rows.
"""

import os
from functools import cache
from pathlib import Path

from benchmarks.bench import Bench

READY = {"seconds": 30, "megabytes": 2000}
EVENTS = {"seconds": 60, "megabytes": 1000}


def run(bench: Bench) -> None:
    imported(bench)
    uploaded(bench)


@cache
def wordnet(bench: Bench) -> None:
    bench.command(
        "install_wordnet", Path(os.environ.get("TAGSEED_TEST_WORDNET", "/usr/share/wordnet"))
    )


@cache
def imported(bench: Bench) -> str:
    """The data set's name."""
    size, folder = bench.size, bench.data.folder(bench.size.films)
    events = bench.data.events(size.films, size.events)
    wordnet(bench)
    with bench.row("command", "import_dataset, ready for a study", usual=READY) as row:
        # A first seed set shows that no work was put off.
        steps = [
            bench.run("import_dataset", folder, "--name=films")[1],
            bench.run("seed_tags", "films", "--strategy=hybrid")[1],
        ]
        row.figures = {name: sum(step[name] for step in steps) for name in ("seconds", "cpu")}
        row.figures["megabytes"] = max(step["megabytes"] for step in steps)
        row.note = f"with a first seed_tags, of {steps[1]['seconds']:.1f} s"
    bench.command("import_usage", "films", events, note=f"{size.events:,} events", tenfold=EVENTS)
    bench.command("freeze", "films")
    return "films"


@cache
def uploaded(bench: Bench) -> int:
    """The data set's id."""
    size, files = bench.size, sorted(bench.data.folder(bench.size.films).iterdir())
    events = bench.data.events(size.films, size.events)
    wordnet(bench)
    admin = bench.admin.open("/admin/catalogue/dataset/add/")
    with bench.served("admin", "upload and preview a data set"):
        admin.press("Preview", {"source": files}, name="uploaded")
    with bench.served("admin job", "import it", usual=READY):
        admin.press("Import").ready()
    dataset = bench.number_of("catalogue/dataset", "uploaded")
    usage = f"/admin/analytics/analysis/dataset/{dataset}/usage/"
    with bench.served("admin", f"upload and preview {size.events:,} events"):
        admin.open(f"{usage}add/").press("Preview", {"usage": [events]})
    with bench.served("admin job", "import them"):
        admin.press("Add the log").ready()
    with bench.served("admin job", "freeze"):
        admin.open(usage).press("Freeze now").ready()
    return dataset
