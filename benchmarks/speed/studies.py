"""A study from its creation to its export, once by commands and once in the admin."""

from functools import cache
from pathlib import Path

from benchmarks.bench import Bench, Targets
from benchmarks.speed.importing import imported, uploaded

AS_IN_THE_PAPER = 279 / 1611, 191 / 1611  # the shares who started and who finished
LISTS = "catalogue/dataset/", "studies/study/", "campaigns/campaign/", "jobs/job/", "auth/user/"


def run(bench: Bench) -> None:
    options = "--dataset", imported(bench), "--people", _people(bench), "--open"
    bench.command("create_study", "spring", *options, note=f"{bench.size.invited:,} people")
    fill(bench, "spring", *AS_IN_THE_PAPER)
    files = "--html", bench.folder / "report.html", "--tables", bench.folder / "tables"
    bench.command("report", "spring", *files, usual={"seconds": 5})
    bench.command("persistence", "spring", *files)
    bench.command("export", "spring", bench.folder / "export")

    study = published(bench)
    admin_lists(bench)
    for page in ("catalogue/dataset/add/", "studies/study/add/", "auth/user/add/", "search/?s=a"):
        bench.admin_page(page, f"/admin/{page}")
    for page in ("people/1/", "people/links.csv", "people/open-link/", "schedule/", "clone/"):
        bench.admin_page(f"study: {page}", f"/admin/studies/study/{study}/{page}")
    export = f"/admin/analytics/analysis/study/{study}/export"
    with bench.served("admin job", "export, and download"):
        bench.admin.open(f"{export}/").press("Make export").ready().open(f"{export}.zip")


@cache
def published(bench: Bench) -> int:
    """The id of a study that was run in the admin."""
    dataset, people, invited = uploaded(bench), _people(bench), bench.size.invited
    admin = bench.admin.open("/admin/studies/study/add/")
    with bench.served("admin job", "create a study, with its shared seed sets"):
        admin.press("Create study", name="autumn", dataset=dataset).ready()
    study = bench.number_of("studies/study", "autumn")
    pages = f"/admin/studies/study/{study}/"
    with bench.served("admin", f"preview a list of {invited:,} people"):
        admin.open(f"{pages}people/enrol/").press("Preview the list", {"people": [people]})
    with bench.served("admin", "enrol and assign them", usual={"seconds": 2}):
        admin.press("Enrol and assign")
    with bench.served("admin job", f"Personalized for {invited // 5:,}", usual={"seconds": 3}):
        admin.open(f"{pages}change/").ready()
    bench.admin_page("study: preview", f"{pages}preview/hybrid/")
    fill(bench, "autumn", *AS_IN_THE_PAPER)
    bench.admin_tabs("study", f"{pages}change/")
    with bench.served("admin job", "publish, and measure the lasting effect"):
        admin.open(f"/admin/analytics/analysis/study/{study}/lasting/").press("Publish").ready()
    return study


def admin_lists(bench: Bench, **targets: Targets) -> None:
    for page in ("", *LISTS):
        bench.admin_page(page or "home", f"/admin/{page}", **targets)


def fill(bench: Bench, study: str, starting: float, finishing: float) -> None:
    source = Path(__file__).parents[1].joinpath("answers.py").read_text()
    call = f"fill({study!r}, {starting}, {finishing}, {bench.options.seed})"
    bench.run("shell", "--no-imports", "--command", f"{source}\n{call}")


def _people(bench: Bench) -> Path:
    return bench.data.people(bench.size.films, bench.size.invited, bench.size.invited)
