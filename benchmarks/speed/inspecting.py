"""What a researcher learns of a data set, and every one of its tabs."""

from benchmarks.bench import Bench
from benchmarks.speed.importing import imported, uploaded

STRATEGIES = "baseline", "opportunity-gap", "potential", "hybrid", "personalized", "adaptive"


def run(bench: Bench) -> None:
    films, drawn = imported(bench), bench.data.drawn(bench.size.films, 2_000)
    bench.command("efficiency", films)
    for strategy in STRATEGIES:
        bench.command("seed_tags", films, f"--strategy={strategy}", "--member", drawn.member[0])
    for command in ("health", "words"):
        bench.command(command, films, "--html", bench.folder / "report.html")
    bench.command("garden", films)
    judgements = bench.folder / "judgements.csv"
    drawn.assign(score=1 + drawn.index % 5).to_csv(judgements, index=False)
    bench.command("check_relevance", films, judgements)

    dataset, admin = uploaded(bench), bench.admin
    # Those left out are timed on data of their own shapes.
    first = f"/admin/catalogue/dataset/{dataset}/change/"
    bench.admin_tabs("data set", first, but=("/network/", "/recommenders/"))
    pages = f"/admin/analytics/analysis/dataset/{dataset}/"
    bench.admin_page("tags: a search", f"{pages}tags/?q={drawn.tag[0][:3]}")
    bench.admin_page("tags: a late page", f"{pages}tags/?group=all&sort=views&page=1000")
    bench.admin_page("tags: one tag", f"{pages}tags/0/?items=current")
    rare, common = drawn.tag.value_counts().index[[-1, 0]]
    with bench.served("admin job", "merge two tags"):
        admin.open(f"{pages}garden/own/").press("Merge", tags=rare, into=common).ready()
    with bench.served("admin job", "undo that"):
        admin.press("Undo").ready()
