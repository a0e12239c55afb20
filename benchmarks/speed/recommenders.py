"""Evaluating recommenders, and suggesting with them, at Last.fm's shape."""

import json

from benchmarks.accuracy.tagrec import LASTFM
from benchmarks.bench import Bench
from benchmarks.speed.api import REQUESTS, caller
from tests.installation import wait_for

# One of each family that TagRec lacks: time, friends, text, order and co-occurrence.
OTHERS = "bll-i", "bll-is", "bll-isc", "ngram", "sum-plus"
METHODS = {
    "small": ("act-r", "folkrank"),
    "usual": (*LASTFM, *OTHERS),
    "tenfold": ("mp-ur", "cf", "act-r", "sum-plus", "lda", "folkrank", "pitf", "learned"),
}
LIVE = {"usual": ("act-r", "folkrank", "learned")}


def run(bench: Bench) -> None:
    for name in ("music", "music-in-the-admin"):  # results are stored
        bench.json("import_dataset", bench.data.folder(bench.size.music), "--name", name)
    for method in METHODS[bench.size.name]:
        with bench.row("command", f"evaluate {method}", usual=_target(method)) as row:
            printed, row.figures = bench.run("evaluate", "music", "--json", "--method", method)
            result = json.loads(printed)
            own = result["load_seconds"] + result["methods"][method]["seconds"]
            row.figures["load_fit_and_predict"] = own
    bench.command("habits", "music", "--html", bench.folder / "report.html")

    dataset, admin = bench.number_of("catalogue/dataset", "music-in-the-admin"), bench.admin
    page = f"/admin/analytics/analysis/dataset/{dataset}/recommenders/"
    bench.admin_page("recommenders", page)
    with bench.served("admin job", "evaluate mp-ur and act-r"):
        admin.press("Evaluate", methods=["mp-ur", "act-r"], seed=1).ready()
    bench.admin_page("tagging habits", f"{page}habits/")

    api, drawn = caller(bench, dataset), bench.data.drawn(bench.size.music, REQUESTS)
    boxes = [{"member": row.member, "item": row.item} for row in drawn.itertuples()]

    def state(box: dict[str, str]) -> str:
        return json.loads(api.open("/api/v1/suggestions", json=box).text)["state"]

    def suggest(box: dict[str, str]) -> None:
        assert state(box) == "ready", "only completions were given"

    for method in LIVE.get(bench.size.name, ["act-r"]):
        with bench.served("admin job", f"fit {method}, until it suggests"):
            admin.open(f"/admin/community/site/{dataset}/suggestions/")
            admin.press("Save", enabled="on", methods=method).ready()
            wait_for(lambda: state(boxes[0]) == "ready", bench.options.patience, 0.2)
        bench.settle()
        bench.requests("API", f"suggestions by {method}", suggest, boxes, usual={"seconds": 0.01})


def _target(method: str) -> dict[str, float]:
    """In CPU seconds. TagRec's were measured on the real Last.fm, and not in this run."""
    if method == "learned":
        return {"load_fit_and_predict": 20}
    if theirs := method in LASTFM and LASTFM[method].seconds:
        return {"load_fit_and_predict": theirs / (10 if method in ("folkrank", "lda") else 2)}
    return {}
