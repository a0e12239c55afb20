"""A data set without a genome, whose first seed set waits for an estimate of relevance."""

import time

from benchmarks.bench import Bench


def run(shared: Bench) -> None:
    with shared.apart() as bench:
        folder = bench.data.folder(bench.size.unscored)
        log = folder / ("tags.csv" if bench.size.unscored else "applications.csv")
        source = folder if bench.size.unscored else log  # the sample has scores
        bench.command("import_dataset", source, "--name=unscored")
        target = {"seconds": 120, "megabytes": 4000}
        first_seeds = "seed_tags", "unscored", "--strategy=hybrid"
        bench.command(*first_seeds, note="estimates relevance", usual=target)
        bench.command(*first_seeds, note="estimate stored")
        with bench.row("library", "monthly series", usual={"seconds": 2}) as row:
            # No command does this alone.
            from seeding.analysis.monthly import monthly_series
            from seeding.readers.dataset import read_dataset

            folksonomy = read_dataset(log).corpus.folksonomy
            start, cpu = time.perf_counter(), time.process_time()
            monthly_series(folksonomy)
            row.figures = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu}
            row.note = f"{len(folksonomy):,} applications"
