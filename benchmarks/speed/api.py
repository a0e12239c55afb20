"""The API's endpoints. `search` and `recommenders` time those that need data of their own."""

from functools import cache
from typing import Any

from benchmarks.bench import Bench
from benchmarks.browser import Browser
from benchmarks.speed.importing import uploaded
from benchmarks.speed.inspecting import STRATEGIES
from benchmarks.speed.studies import published

REQUESTS, BATCH = 50, 10_000
SCOPES = ["events", "applications", "read", "suggestions"]


def run(bench: Bench) -> None:
    study, api = published(bench), with_live_applications(bench)
    drawn = bench.data.drawn(bench.size.films, REQUESTS)
    for strategy in STRATEGIES:
        with bench.served("API", f"first seed-tags, {strategy}", usual={"seconds": 1}):
            api.open(f"/api/v1/seed-tags?strategy={strategy}&member={drawn.member[0]}")
    routes = {
        "key": ["key"] * REQUESTS,
        "seed-tags": ["seed-tags"] * REQUESTS,
        "tasks": "tasks?member=" + drawn.member,
        "similar": "similar?item=" + drawn["item"],
        "studies": ["studies"] * REQUESTS,
        "published applications": [f"studies/{study}/applications"] * REQUESTS,
        "openapi.json": ["openapi.json"] * 5,
        "the reference": ["../"] * 5,
    }
    for name, paths in routes.items():
        bench.requests("API", name, lambda path: api.open(f"/api/v1/{path}"), paths)
    entries = _entries(bench)
    events = entries.drop(columns="item").assign(event="view", time="2025-05-01T12:00:00Z")
    _send(bench, api, "events", "events", events)
    _send(bench, api, "applications/removals", "applications", entries[: len(entries) // 5])


def caller(bench: Bench, dataset: int) -> Browser:
    """With a new key."""
    page = bench.admin.open(f"/admin/api/key/dataset/{dataset}/")
    page.press("Make the key", name="Benchmark", scopes=SCOPES)
    secret = page.select("#secret")[0].text
    api = bench.browser()
    api.session.headers["Authorization"] = f"Bearer {secret}"
    return api


@cache
def with_live_applications(bench: Bench) -> Browser:
    api = caller(bench, uploaded(bench))
    with bench.served("API", "the first request"):
        api.open("/api/v1/seed-tags")
    _send(bench, api, "applications", "applications", _entries(bench))
    return api


def _entries(bench: Bench) -> Any:
    entries = bench.data.drawn(bench.size.films, bench.size.live)
    return entries.assign(member="new-" + (entries.index % 5_000).astype(str))


def _send(bench: Bench, api: Browser, route: str, field: str, entries: Any) -> None:
    batches = [
        {"batch": str(start), field: entries[start : start + BATCH].to_dict("records")}
        for start in range(0, len(entries), BATCH)
    ]
    name = f"{route}, {min(BATCH, len(entries)):,} a batch"
    bench.requests("API", name, lambda batch: api.open(f"/api/v1/{route}", json=batch), batches)
