"""Asking for a study's export, and downloading it."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.text import get_valid_filename

from analytics.export import archive
from analytics.export.columns import FORMATS
from analytics.export.tables import TABLES
from analytics.models import Export
from experiment.jobs import queue
from experiment.storage.files import storage
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, render_page, sees_addresses, submitted


class ExportForm(forms.Form):
    formats = forms.MultipleChoiceField(
        choices=FORMATS,
        initial=list(FORMATS),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one format."},
        help_text="A sheet holds about a million rows. A longer table is left out of the "
        "workbook, which says so; CSV and Parquet have every row.",
    )
    identifying = forms.BooleanField(
        label="Keep what could identify members",
        required=False,
        help_text="Each Personalized member's tags, and the seeds that drew the samples. For "
        "your own analysis, not for publishing.",
    )


def export(request: HttpRequest, study: Study) -> HttpResponse:
    form = submitted(ExportForm, request)
    if not sees_addresses(request):
        del form.fields["identifying"]
    if form.is_valid():
        identifying = form.cleaned_data.get("identifying", False)
        archive.request_export(study, form.cleaned_data["formats"], request.user, identifying)
        return redirect(page_url(study, "export"))
    kept = _kept(request, study)
    job = queue.latest(archive.make_archive, study.subject)
    rows = kept.manifest["rows"] if kept else {}
    return render_page(
        request,
        "analytics/export.html",
        study,
        tab="export",
        form=form,
        export=kept,
        job=queue.worth_showing(job),
        discarded=job
        and job.state == job.State.DONE
        and not Export.objects.filter(study=study).exists(),
        tables=[(table, rows.get(table.name)) for table in TABLES],
    )


def _kept(request: HttpRequest, study: Study) -> Export | None:
    kept = Export.objects.filter(study=study).first()
    return kept if kept and (sees_addresses(request) or not kept.manifest["identifying"]) else None


def download(request: HttpRequest, study: Study) -> HttpResponseBase:
    kept = _kept(request, study)
    if kept is None or not storage.exists(kept.stored_name):
        messages.error(request, "That export is no longer kept. Make a new one.")
        return redirect(page_url(study, "export"))
    name = get_valid_filename(f"{study.name}-{kept.created_at:%Y-%m-%d}.zip")
    return FileResponse(storage.open(kept.stored_name), as_attachment=True, filename=name)
