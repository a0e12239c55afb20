"""Tagging and searching by fields, and similar items, among 100,000 items."""

from urllib.parse import urlencode

from benchmarks.bench import Bench
from benchmarks.speed.api import caller
from benchmarks.speed.importing import wordnet
from benchmarks.speed.site import QUICK, REQUESTS, signed_in

FIELDS = "primary", "secondary", "action", "colour"


def run(bench: Bench) -> None:
    wordnet(bench)
    drawn = bench.data.drawn(bench.size.photos, len(FIELDS) * REQUESTS)
    bench.json("import_dataset", bench.data.folder(bench.size.photos), "--name=photos")
    dataset = bench.number_of("catalogue/dataset", "photos")
    member, api = signed_in(bench, dataset, "photos", drawn.member[0]), caller(bench, dataset)
    bench.admin.open(f"/admin/community/site/{dataset}/fields/").press("Save", enabled="on")
    words = drawn.tag.to_numpy().reshape(REQUESTS, -1)
    queries = [urlencode(dict(zip(FIELDS, row, strict=True))) for row in words]
    searches, items = (
        [f"/site/photos/search/fields/?{q}" for q in queries],
        drawn["item"][:REQUESTS],
    )
    with bench.served("site", "the first search by fields"):
        member.open(searches[0])
    member.open(f"/site/photos/items/{items[0]}/")
    bench.settle()
    for name, paths in {
        "search by fields": searches,
        "item, with four fields": "/site/photos/items/" + items + "/",
        "fresh suggestions for the fields": "/site/photos/offers/" + items + "/",
    }.items():
        bench.requests("site", name, member.open, paths, usual=QUICK)
    for name, paths in {
        "search by fields": [f"/api/v1/search?{query}" for query in queries],
        "similar items": "/api/v1/similar?item=" + items,
    }.items():
        bench.requests("API", name, api.open, paths, usual=QUICK)
