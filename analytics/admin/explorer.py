"""The tag explorer's list, and its page about one tag."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from analytics.admin.waiting import job_for
from analytics.explorer.figures import MOST_POINTS, candidate_figures
from analytics.explorer.reasons import reasons
from analytics.explorer.scoring import score_tags, stored_table
from analytics.models import TagItems, TagScore
from analytics.reporting.tables import number
from experiment.catalogue.models import Dataset, Item
from experiment.studies.models import Study
from experiment.whole_numbers import number_in
from experiment.workbench.pages import render_page, visible
from seeding.structured.categories import group_of
from seeding.structured.criteria import CRITERIA

# By field: the heading, and how to write the number.
_SCORES = {
    "opportunity_gap": ("Opportunity Gap", ".2e"),
    "potential": ("Potential", ".4f"),
    "hybrid": ("Hybrid", ".2e"),
}
_INGREDIENTS = {
    "applications": "Applications",
    "members": "Members",
    "views": "Views",
    "clicks": "Clicks",
    "searches": "Searches",
    "ups": "Ups",
    "downs": "Downs",
    "current": "Current",
    "ideal": "Ideal",
    "ideal_current": "Both",
    "offerable": "Offerable",
}
_SEEDING = _SCORES | {name: (label, ",.0f") for name, label in _INGREDIENTS.items()}
_VALUES = {name: (name.capitalize(), ".2f") for name in ("value", *CRITERIA)}
_COLUMNS = _SEEDING | _VALUES
_NEVER_ESTIMATED = ("searches", "ups", "downs")
_PER_PAGE = 50


def tags(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    study = _study(request, dataset)
    if (table := stored_table(dataset, study)) is None:
        return _waiting(request, dataset, study)
    search = request.GET.get("q", "").replace("\0", "")[:200].strip()
    found = _matching(table.rows.all(), search)
    groups = {"candidates": found.filter(unmet=""), "others": found.exclude(unmet=""), "all": found}
    group = request.GET.get("group", "")
    if group not in groups:
        group = "candidates" if table.summary["candidates"] and not search else "all"
    sort, valuing = request.GET.get("sort", ""), request.GET.get("scores") == "value"
    if sort.removeprefix("-") not in (*_COLUMNS, "place"):
        sort = "-value" if valuing else "-hybrid" if group == "candidates" else "-applications"
    by = F(sort.removeprefix("-"))
    rows = groups[group].order_by((by.desc if sort[0] == "-" else by.asc)(nulls_last=True), "place")
    page = Paginator(rows, _PER_PAGE).get_page(request.GET.get("page"))
    hidden = _NEVER_ESTIMATED if table.summary["usage_estimated"] else ()
    columns = [*_VALUES] if valuing else [name for name in _SEEDING if name not in hidden]
    return _render(
        request,
        "analytics/explorer/tags.html",
        dataset,
        study,
        table=table,
        search=search,
        group=group,
        valuing=valuing,
        criteria=CRITERIA,
        headings=_headings(columns, sort),
        page=page,
        rows=[
            (row, reasons(row, table, dataset.noun), _cells(row, columns).values()) for row in page
        ],
        figures={} if valuing else candidate_figures(rows, table),
        most_points=MOST_POINTS,
    )


def tag(request: HttpRequest, dataset: Dataset, place: int) -> HttpResponse:
    study = _study(request, dataset)
    if (table := stored_table(dataset, study)) is None:
        return _waiting(request, dataset, study)
    row = get_object_or_404(table.rows, place=place)
    shown = "current" if request.GET.get("items") == "current" or not row.ideal else "ideal"
    listed = TagItems.objects.values_list(shown, flat=True).get(table=table, place=place)
    page = Paginator(listed, _PER_PAGE).get_page(request.GET.get("page"))
    tiles = Item.objects.by_id(dataset.pk, [item for item, *_ in page])
    return _render(
        request,
        "analytics/explorer/tag.html",
        dataset,
        study,
        table=table,
        row=row,
        cells=_cells(row, _COLUMNS),
        reasons=reasons(row, table, dataset.noun),
        values=[(name, getattr(row, name), meaning) for name, meaning in CRITERIA.items()],
        word_group=group_of(row.category),
        shown=shown,
        page=page,
        items=[(item, tiles.get(item), *figures) for item, *figures in page],
    )


def _studies(request: HttpRequest, dataset: Dataset) -> QuerySet[Study]:
    return visible(request, Study).filter(dataset=dataset)


def _study(request: HttpRequest, dataset: Dataset) -> Study | None:
    if not (pk := request.GET.get("study")):
        return None
    return get_object_or_404(_studies(request, dataset), pk=number_in(pk))


def _render(
    request: HttpRequest, template: str, dataset: Dataset, study: Study | None, **context: Any
) -> HttpResponse:
    studies = _studies(request, dataset).only("name")
    return render_page(
        request, template, dataset, tab="tags", study=study, studies=studies, **context
    )


def _waiting(request: HttpRequest, dataset: Dataset, study: Study | None) -> HttpResponse:
    about = study or dataset
    title, subject = f"Score the tags of {about}", f"{about.subject}:tags"
    given = {"dataset": dataset.pk, "study": study and study.pk}
    job = job_for(request, score_tags, title, subject, **given)
    return render_page(request, "analytics/waiting.html", dataset, tab="tags", job=job)


def _matching(rows: QuerySet[TagScore], search: str) -> QuerySet[TagScore]:
    for word in unicodedata.normalize("NFC", search).casefold().split():
        rows = rows.filter(key__contains=word)
    return rows


def _headings(columns: list[str], sort: str) -> list[tuple[str, str, str]]:
    """Each column's label, the order that its link asks for, and the order that it has now."""
    headings = []
    for name, label in [("place", "Tag"), *((name, _COLUMNS[name][0]) for name in columns)]:
        first, second = (name, f"-{name}") if name == "place" else (f"-{name}", name)
        now = {name: "ascending", f"-{name}": "descending"}.get(sort, "")
        headings.append((label, second if sort == first else first, now))
    return headings


def _cells(row: TagScore, columns: Iterable[str]) -> dict[str, str]:
    return {name: number(getattr(row, name), _COLUMNS[name][1]) for name in columns}
