"""The network of tags, at citeulike-a's shape."""

import json
from dataclasses import replace
from urllib.parse import quote

from benchmarks.bench import Bench

TARGET = {"seconds": 10, "megabytes": 1000}


def run(shared: Bench) -> None:
    with shared.apart() as bench:  # the server's memory is judged
        _run(bench)


def _run(bench: Bench) -> None:
    shape = bench.size.articles
    bench.json("import_dataset", bench.data.folder(shape), "--name=articles")
    with bench.row("command", "network", usual=TARGET) as row:
        files = "--html", bench.folder / "report.html", "--tables", bench.folder / "tables"
        printed, row.figures = bench.run("network", "articles", *files, "--json")
        row.note = f"{json.loads(printed)['edges']:,} edges"

    spammed = shape and replace(shape, largest_item=5_000)
    bench.json("import_dataset", bench.data.folder(spammed), "--name=spammed")
    dataset = bench.number_of("catalogue/dataset", "spammed")
    page = f"/admin/analytics/analysis/dataset/{dataset}/network/"
    name = "network, with an item of 5,000 tags" if shape else "network"
    with bench.served("admin job", name, usual={"megabytes": TARGET["megabytes"]}):
        bench.admin.open(page).ready()
    bench.admin_page("network", page)
    tags = f"{page}tag/?tag=" + bench.data.drawn(spammed, 20).tag.map(quote)
    bench.requests("admin", "a tag's neighbourhood", bench.admin.open, tags)
