"""A data set's usage tab, and adding an event log from it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.usage import snapshots_of, use_of
from experiment.catalogue import uploads
from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import event_logs, freezing
from experiment.studies.models import Study
from experiment.workbench import staging
from experiment.workbench.columns import ColumnsForm
from experiment.workbench.pages import (
    page_url,
    problems_on,
    render_page,
    researcher,
    submitted,
    visible,
)
from experiment.workbench.staging import Staged


class ScheduleForm(forms.Form):
    hours = forms.TypedChoiceField(
        label="Freeze on a schedule",
        coerce=int,
        choices=[(0, "Never"), (1, "Every hour"), (24, "Every day"), (168, "Every week")],
    )


class LogForm(forms.Form):
    usage = forms.FileField(
        label="Event log",
        help_text="A table, or a zip of one, with the columns tag, event (view, click, search, up "
        "or down) and time, and if you have them member and count.",
    )


def usage(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        if "freeze" in request.POST:
            freezing.queue_freeze(dataset, request.user)
        elif "remove" in request.POST:
            event_logs.remove(dataset, request.POST["remove"], request.user)
            messages.success(request, "The log is removed.")
        elif (form := submitted(ScheduleForm, request)).is_valid():
            freezing.schedule(dataset, form.cleaned_data["hours"])
            messages.success(request, "The schedule is saved.")
        return redirect(request.path)
    scheduled = freezing.next_scheduled(dataset)
    hours = scheduled.arguments["hours"] if scheduled else 0
    return render_page(
        request,
        "analytics/usage/tab.html",
        dataset,
        tab="usage",
        **use_of(dataset),
        caveats=[c for c in dataset.summary["provenance"] if c["of"] != "relevance"],
        snapshots=snapshots_of(dataset, visible(request, Study)),
        logs=dataset.snapshots.filter(kind=Snapshot.Kind.EVENTS).order_by("-id"),
        freezing=freezing.latest_freeze(dataset),
        adding=event_logs.uploads_to(dataset),
        newer_tagging=freezing.has_newer_tagging(dataset),
        scheduled=scheduled,
        form=ScheduleForm(initial={"hours": hours}, label_suffix=""),
    )


def add_log(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    purpose = event_logs.purpose(dataset)
    if token := request.GET.get("upload"):
        if upload := staging.waiting(researcher(request).pk, purpose).get(token):
            return _preview(request, dataset, upload)
        messages.warning(request, staging.GONE)
        return redirect(page_url(dataset, "usage"))
    form = submitted(LogForm, request)
    if form.is_valid():
        files = {"usage": [form.cleaned_data["usage"]]}
        upload = uploads.stage(request.user, purpose, files)
        with problems_on(form, "usage"):
            _columns(request, upload)
            return redirect(f"{request.path}?upload={upload.token}")
        upload.discard()
    return render_page(request, "analytics/usage/add_log.html", dataset, tab="usage", form=form)


def _preview(request: HttpRequest, dataset: Dataset, upload: Staged) -> HttpResponse:
    if "cancel" in request.POST:
        upload.discard()
        return redirect(page_url(dataset, "usage"))
    table = _columns(request, upload)
    if "confirm" in request.POST and table.is_valid() and table.seen:
        event_logs.queue_upload(dataset, upload, table.table.name, table.header, request.user)
        return redirect(page_url(dataset, "usage"))
    return render_page(request, "analytics/usage/add_log.html", dataset, tab="usage", table=table)


def _columns(request: HttpRequest, upload: Staged) -> ColumnsForm:
    from seeding.readers.roles.events import EVENTS
    from seeding.readers.roles.usage import usage_table
    from seeding.readers.tables.glimpse import glimpse

    with usage_table(upload.path("usage") or upload.folder, head=True) as head:
        return ColumnsForm(glimpse(head, EVENTS), request.POST.dict(), "usage", "Event log")
