"""A data set's Suggestions tab."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue.models import Dataset
from experiment.community.models import Site
from experiment.community.suggestions import fitting, report
from experiment.jobs import queue
from experiment.spreadsheets import write_csv
from experiment.workbench.pages import attachment, render_page, sees_addresses
from seeding.errors import InputError


def suggestions_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    from seeding.rates import FEWEST_MEMBERS
    from seeding.recommend.methods import METHODS

    setup, (default, objections) = fitting.setup_of(dataset.pk), fitting.choices(dataset)
    enabled, ticked = setup.enabled, setup.methods or [default]
    context: dict[str, Any] = {}
    if "refit" in request.POST:
        fitting.queue_fit(dataset, request.user, afresh=True)
        return redirect(request.path)
    if request.method == "POST":
        enabled = "enabled" in request.POST
        ticked = [name for name in METHODS if name in request.POST.getlist("methods")]
        try:
            fitting.choose(dataset, enabled, ticked, request.user)
        except InputError as error:
            context["problem"] = str(error)
        else:
            messages.success(request, "Saved." if enabled else "Suggestions are off.")
            return redirect(request.path)
    if setup.fit:
        context |= {"new": fitting.new_since(setup.fit), "enough": fitting.enough_for(setup.fit)}
    job = fitting.latest_job(dataset)
    return render_page(
        request,
        "community/admin_suggestions.html",
        dataset,
        tab="suggestions",
        setup=setup,
        enabled=enabled,
        ticked=ticked,
        default=default,
        most=fitting.MOST_METHODS,
        fewest=FEWEST_MEMBERS,
        methods=[
            {"name": name, "summary": one.summary, "objection": objections[name]}
            for name, one in sorted(METHODS.items(), key=lambda pair: bool(objections[pair[0]]))
        ],
        job=queue.worth_showing(job),
        live=Site.objects.filter(dataset=dataset, enabled=True).exists(),
        splits=report.splits(dataset),
        **context,
    )


def acceptance_csv(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    response = attachment(f"{dataset}-acceptance.csv", "text/csv")
    write_csv(response, report.SUMMARY, report.summary_rows(dataset))
    return response


def showings_csv(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    response = attachment(f"{dataset}-suggestions.csv", "text/csv")
    write_csv(response, report.SHOWINGS, report.showing_rows(dataset, sees_addresses(request)))
    return response
