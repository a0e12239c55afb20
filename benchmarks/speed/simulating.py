"""Simulated studies, and planning a study's size."""

from benchmarks.bench import Bench
from benchmarks.speed.importing import imported, uploaded


def run(bench: Bench) -> None:
    runs = 10 if bench.size.name == "small" else 100
    bench.command("simulate", imported(bench), f"--runs={runs}", usual={"seconds": 30})
    bench.command("plan", imported(bench), f"--runs={runs // 2}")
    page = f"/admin/analytics/analysis/dataset/{uploaded(bench)}/simulate/"
    for button in ("Simulate gains", "Plan invitations"):
        with bench.served("admin job", f"{button.lower()}, {runs // 2} runs"):
            bench.admin.open(page).press(button, runs=runs // 2, seed=1).ready()
