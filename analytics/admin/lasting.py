"""Publishing a study, and what came of it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.downloads import download
from analytics.admin.waiting import job_for
from analytics.lasting.keeping import measure_effect, stored_effect
from analytics.models import LastingEffect
from analytics.reporting.tables import Table
from experiment.catalogue.models import Dataset
from experiment.community.models import Site
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies import publishing
from experiment.studies.models import Study
from experiment.workbench.pages import (
    page_url,
    problems_on,
    render_page,
    submitted,
    visible,
)

_TAGS_PREVIEWED = 100


class ElsewhereForm(forms.Form):
    day = forms.DateField(
        label="Published there on", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    logs = forms.ModelChoiceField(
        Dataset.objects.none(),
        label="Data set with the later logs",
        required=False,
        empty_label="This study's own",
        help_text="Choose another if you imported the site again after publishing.",
    )

    def __init__(self, datasets: Any, **options: Any) -> None:
        super().__init__(**options)
        self.fields["logs"].queryset = datasets  # type: ignore[attr-defined]


def lasting(request: HttpRequest, study: Study) -> HttpResponse:
    datasets = visible(request, Dataset).exclude(pk=study.dataset_id)
    initial = {"day": study.published_elsewhere_on, "logs": study.later_logs_id}
    form = submitted(ElsewhereForm, request, datasets=datasets, initial=initial)
    if request.method == "POST" and _acted(request, study, form):
        return redirect(page_url(study, "lasting"))

    site = Site.objects.filter(dataset=study.dataset_id).first()
    context: dict[str, Any] = {"form": form, "site": site}
    adding = queue.latest(publishing.add_applications, study.subject)
    if not study.published_at:
        context |= _preview(study)
    elif adding and (adding.unfinished or adding.retryable):
        context["adding"] = adding
    else:
        context["on_site"] = publishing.published_applications(study).count()
    if study.published_on and "adding" not in context:
        if effect := stored_effect(study):
            from analytics.lasting.page import PRESENTATION

            if "download" in request.GET:
                return download(request, PRESENTATION, effect.result, f"{study.name}-lasting")
            context |= PRESENTATION.context(effect.result)
        else:
            context["job"] = _measuring(request, study)
    return render_page(request, "analytics/lasting/page.html", study, tab="lasting", **context)


def _acted(request: HttpRequest, study: Study, form: ElsewhereForm) -> bool:
    if "publish" in request.POST:
        publishing.queue_publishing(study, request.user)
    elif "unpublish" in request.POST:
        publishing.unpublish(study)
        messages.success(request, "The study's applications are off the site.")
    elif "forget" in request.POST:
        publishing.published_elsewhere(study, None)
    elif "again" in request.POST:
        LastingEffect.objects.filter(study=study).delete()
        _measuring(request, study)
    elif form.is_valid():
        with problems_on(form, "day"):
            publishing.published_elsewhere(study, *form.cleaned_data.values())
        return not form.errors
    else:
        return False
    return True


def _measuring(request: HttpRequest, study: Study) -> Job:
    title, subject = f"Measure the lasting effect of {study}", f"{study.subject}:lasting"
    return job_for(request, measure_effect, title, subject, study=study.pk)


def _preview(study: Study) -> dict[str, Any]:
    if obstacle := publishing.obstacle_to_publishing(study):
        return {"obstacle": obstacle}
    preview = publishing.preview(study)
    rows = [
        [tag, f"{count:,}", f"{len(preview.items[tag]):,}"]
        for tag, count in preview.applications.most_common(_TAGS_PREVIEWED)
    ]
    note = f"The {len(rows)} most applied tags." * (len(rows) < len(preview.items))
    headers = ["Tag", "Applications", f"{study.noun.capitalize()}s"]
    return {
        "preview": preview,
        "total": preview.applications.total(),
        "tag_count": len(preview.items),
        "pairs": sum(map(len, preview.items.values())),
        "preview_table": Table("What would be added", headers, rows, note),
    }
