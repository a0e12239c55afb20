"""A study in which most people answered: its pages, its export, and backing it up."""

from benchmarks.bench import Bench
from benchmarks.speed.studies import admin_lists, fill

CROWD = 100_000
QUICK = {"seconds": 0.3}


def run(shared: Bench) -> None:
    people = CROWD if shared.size.name == "tenfold" else shared.size.invited
    with shared.apart() as bench:
        bench.json("import_dataset", bench.data.folder(None), "--name=sample")
        listed, note = bench.data.people(None, people, people), f"{people:,} people"
        bench.command("create_study", "full", "--dataset=sample", "--people", listed, note=note)
        fill(bench, "full", 0.95, 0.85)
        backup = bench.folder / "backup.zip"
        if people == CROWD:  # `studies` has timed these at the other sizes
            study = bench.number_of("studies/study", "full")
            admin_lists(bench, tenfold=QUICK)
            pages = f"/admin/studies/study/{study}/people/"
            for query in ("", "?group=unfinished", "?group=flagged", "?page=1000000"):
                bench.admin_page(f"{note}: people{query}", pages + query, tenfold=QUICK)
            monitor = f"/admin/analytics/analysis/study/{study}/monitor/"
            bench.admin_page(f"{note}: monitor", monitor, tenfold=QUICK)
            bench.tagseed.stop()
            bench.command("report", "full", note=note)
            bench.command("export", "full", bench.folder / "export", note=note)
        bench.command("backup", backup, note=note)
        bench.command("restore", backup, "--overwrite", note=note)
