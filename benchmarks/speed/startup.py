"""Starting: help, small commands, the server, the worker and the demo. All are on the sample."""

from benchmarks.bench import PASSWORD, Bench


def run(shared: Bench) -> None:
    def always(seconds: float) -> dict[str, dict[str, float]]:
        return {shared.size.name: {"seconds": seconds}}

    with shared.apart() as bench:
        bench.command("--help", **always(0.5))
        bench.command("report", "--help", **always(0.5))
        with bench.served("command", "demo, on an empty home, until it serves", **always(20)):
            bench.tagseed.demo()
        bench.tagseed.stop()
        bench.command("efficiency", "sample", **always(1.5))
        bench.command("seed_tags", "sample", "--strategy=hybrid", **always(1.5))
        with bench.row("command", "changepassword") as row:
            row.figures = bench.run("changepassword", "demo", typed=f"{PASSWORD}\n" * 2)[1]
        with bench.served("command", "worker, until it waits for jobs"):
            bench.tagseed.start("worker", until="Waiting for jobs")
        bench.tagseed.stop()
        with bench.served("command", "serve, until it serves"):
            bench.tagseed.serve()
        for path in ("/healthz", "/readyz", "/admin/login/", "/admin/forgotten/"):
            bench.requests("site", path, bench.browser().open, [path] * 20)
