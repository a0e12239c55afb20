"""The Garden tab: the review queue, changes of one's own, and the decisions made."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.waiting import job_for
from analytics.garden import proposing, record, reviewing
from analytics.garden.own import OwnChangeForm, change_tags
from analytics.garden.wording import KINDS, shortfalls
from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset
from experiment.community import decisions
from experiment.community.freezing import queue_freeze
from experiment.community.models import Decision
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.spreadsheets import write_csv
from experiment.workbench.pages import attachment, page_url, problems_on, render_page, submitted
from seeding.errors import InputError
from seeding.gardening.proposals import MOST_OF_A_KIND
from seeding.phrases import counted

_PER_PAGE = 25
_DECISIONS_PER_PAGE = 100


def review(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if (result := proposing.stored(dataset)) is None:
        job = _proposing(request, dataset)
        return render_page(request, "analytics/waiting.html", dataset, tab="garden", job=job)
    if request.method == "POST":
        if "again" in request.POST:
            _proposing(request, dataset)
        else:
            _decide(request, dataset, result["proposals"])
        return redirect(request.get_full_path())
    search = request.GET.get("q", "")[:200].strip()
    rows = reviewing.matching(reviewing.Review.of(dataset).pending(result["proposals"]), search)
    counts = Counter(row["kind"] for row in rows)
    if (kind := request.GET.get("kind")) not in KINDS:
        kind = next((name for name in KINDS if counts[name]), next(iter(KINDS)))
    of_kind = [row for row in rows if row["kind"] == kind]
    lacks_wordnet = not wordnet.installed()
    return _render(
        request,
        "review",
        dataset,
        tab="garden",
        kinds=[(name, heading, counts[name]) for name, (heading, _) in KINDS.items()],
        kind=kind,
        heading=KINDS[kind][0],
        advice=KINDS[kind][1],
        search=search,
        most=MOST_OF_A_KIND,
        page=Paginator(of_kind, _PER_PAGE).get_page(request.GET.get("page")),
        effect=record.effect(dataset),
        standing_out=sum(row["stands_out"] for row in of_kind),
        lacks_wordnet=lacks_wordnet,
        # While WordNet is missing, the shared note says so.
        shortfalls=shortfalls(result | {"wordnet": result["wordnet"] or lacks_wordnet}),
        made_at=datetime.fromisoformat(result["made_at"]),
        current=proposing.is_current(dataset, result),
        job=queue.pending(proposing.find_proposals, _subject(dataset)),
    )


def own_change(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = submitted(OwnChangeForm, request, initial={"tags": request.GET.get("tag")})
    if form.is_valid():
        tags, into = form.cleaned_data["tags"].splitlines(), form.cleaned_data["into"]
        with problems_on(form):
            made = change_tags(dataset, tags, into, "weed" in request.POST, request.user)
            _report(request, "Accepted", made, len(made))
            return redirect(page_url(dataset, "decisions"))
    return _render(request, "own", dataset, tab="own_change", form=form)


def decided(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        if "freeze" in request.POST:
            queue_freeze(dataset, request.user)
        else:
            _undo(request, dataset)
        return redirect(request.get_full_path())
    if "download" in request.GET:
        response = attachment(f"{dataset.name}-decisions.csv", "text/csv")
        write_csv(response, record.COLUMNS, record.decision_rows(dataset))
        return response
    listed = [(batch, one) for batch in decisions.batches(dataset) for one in batch.decisions]
    page = Paginator(listed, _DECISIONS_PER_PAGE).get_page(request.GET.get("page"))
    titles = record.titles_of(dataset, [one for _, one in page])
    rows = [{"batch": batch, "decision": one, "title": titles.get(one.pk)} for batch, one in page]
    effect = record.effect(dataset)
    return _render(
        request, "decisions", dataset, tab="decisions", page=page, rows=rows, effect=effect
    )


def _decide(request: HttpRequest, dataset: Dataset, proposals: list[reviewing.Row]) -> None:
    posted, rejecting = request.POST, "reject" in request.POST
    reverse = set() if rejecting else set(posted.getlist("reverse"))
    chosen = reverse | set(posted.getlist("shown" if "all" in posted else "chosen"))
    rows = [row for row in proposals if row["id"] in chosen]
    try:
        if not chosen:
            raise InputError("Tick the proposals to decide on first.")
        if rejecting:
            made = reviewing.reject(dataset, rows, request.user)
        else:
            made = reviewing.accept(dataset, rows, reverse, request.user)
        _report(request, "Rejected" if rejecting else "Accepted", made, len(chosen))
    except InputError as error:
        messages.error(request, str(error))


def _report(request: HttpRequest, verb: str, made: list[Decision], asked: int) -> None:
    if not made:
        messages.info(request, "Nothing changed, as that was already settled.")
        return
    what = f"{verb}: {made[0]}." if len(made) == 1 else f"{verb} {len(made):,} changes."
    moot = f" Passed over {asked - len(made):,} that other decisions had settled."
    messages.success(request, what + moot * (asked > len(made)))


def _undo(request: HttpRequest, dataset: Dataset) -> None:
    wanted = request.POST.get("decision")
    single = (one.change for one in decisions.decisions_of(dataset) if str(one.pk) == wanted)
    undone = decisions.undo(dataset, request.POST.get("batch") or list(single), request.user)
    said = f"Undid {counted(undone, 'decision')}." if undone else "That was already undone."
    messages.success(request, said)


def _subject(dataset: Dataset) -> str:
    return f"{dataset.subject}:proposals"


def _proposing(request: HttpRequest, dataset: Dataset) -> Job:
    title = f"Look for what to weed and merge in {dataset}"
    return job_for(request, proposing.find_proposals, title, _subject(dataset), dataset=dataset.pk)


def _render(request: HttpRequest, name: str, dataset: Dataset, **context: Any) -> HttpResponse:
    context["provenance"] = proposing.caveats(dataset)
    context["may_decide"] = request.user.has_perm("catalogue.change_dataset")
    return render_page(request, f"analytics/garden/{name}.html", dataset, **context)
