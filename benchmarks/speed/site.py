"""The tagging site, for the member who has tagged most, with live applications and trials."""

from urllib.parse import quote

from benchmarks.bench import Bench
from benchmarks.browser import Browser
from benchmarks.speed.api import with_live_applications
from benchmarks.speed.importing import uploaded

REQUESTS = 60
CHANGES = 30  # of each kind, within a member's rate limit
QUICK = {"seconds": 0.05}


def run(bench: Bench) -> None:
    dataset, drawn = uploaded(bench), bench.data.drawn(bench.size.films, REQUESTS)
    with_live_applications(bench)
    member = signed_in(bench, dataset, "uploaded", drawn.member.mode()[0])
    items, tags = "items/" + drawn["item"] + "/", drawn.tag.map(quote)

    def visit(path: str, **sent: object) -> Browser:
        return member.open(f"/site/uploaded/{path}", **sent)

    def post(case: tuple[str, dict[str, str]]) -> None:
        visit(case[0], data=case[1] | {"csrfmiddlewaretoken": token})

    def answer_week(turn: int) -> None:
        button = visit("week/").select("form:has([name=shown]) button")[0]
        member.press(button.text.strip())

    with bench.served("site", "the first item page"):
        token = visit(items[0]).select("[name=csrfmiddlewaretoken]")[0]["value"]
    bench.settle()
    pages = {
        "home": [""] * REQUESTS,
        "item, with suggestions and similar items": items,
        "tag": "tag/?tag=" + tags,
        "list of items": [f"items/?page={1 + page % 8}" for page in range(REQUESTS)],
        "list of tags": [f"tags/?page={1 + page % 8}" for page in range(REQUESTS)],
        "search": "search/?q=" + tags,
        "autocomplete": "suggest/?titles&q=" + drawn.tag.str[:2].map(quote),
        "completing a tag": "suggest/?item=" + drawn["item"] + "&q=" + drawn.tag.str[:2].map(quote),
        **{page: [f"{page}/"] * 10 for page in ("moderate", "sign-in", "delete-account")},
    }
    for name, paths in pages.items():
        bench.requests("site", name, visit, paths, usual=QUICK)
    # On the most tagged items, this member may have reached the limit of tags.
    counts = bench.data.drawn(bench.size.films, 5_000)["item"].value_counts()
    additions = [(f"items/{item}/", {"add": "a new tag"}) for item in counts.index[-CHANGES:]]
    bench.requests("site", "adding a tag, and the next page", post, additions)
    thumbs = [(items[n], {"up": drawn.tag[n]}) for n in range(CHANGES)]
    bench.requests("site", "a thumb, and the next page", post, thumbs)

    trials = f"/admin/analytics/analysis/dataset/{dataset}/trials/"
    for way in ("week", "prompt"):
        with bench.served("admin job", f"start a trial: {way}"):
            bench.admin.open(trials).press(
                "Start", way=way, strategy="hybrid", randomised=[]
            ).ready()
    bench.settle()
    bench.requests("site", "tag of the week", visit, ["week/"] * REQUESTS, usual=QUICK)
    bench.requests("site", "item, during a trial", visit, items, usual=QUICK)
    bench.requests("site", "tag of the week, opened and answered", answer_week, range(1))
    bench.admin_page("a trial's results", f"{trials}1/")
    for page in ("suggestions/", "suggestions.csv", "acceptance.csv"):
        bench.admin_page(f"after use: {page}", f"/admin/community/site/{dataset}/{page}")


def signed_in(bench: Bench, dataset: int, slug: str, member: str) -> Browser:
    """Switch the site on, and sign in as a moderator who is that member of the import."""
    admin, page = bench.admin, f"/admin/community/site/{dataset}/"
    with bench.served("admin job", "switch the site on, and fit its suggestions"):
        admin.open(page).press("Save", enabled="on", slug=slug).open(f"{page}suggestions/").ready()
    admin.open(page).press("Add", email="member@example.org", imported_id=member, moderator="on")
    link = admin.press("Sign-in link").select("#link")[0]["value"]
    return bench.browser().open(link).press("Sign in")
