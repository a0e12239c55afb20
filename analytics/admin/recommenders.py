"""Choosing recommenders, evaluating them as a job, and reading the results."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.downloads import download
from analytics.admin.waiting import waiting_page
from analytics.recommenders.measuring import evaluation_report, offer
from analytics.recommenders.page import PRESENTATION
from analytics.recommenders.wording import split_sentences
from analytics.reporting.keeping import work_out
from experiment.catalogue.models import Dataset
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.workbench.pages import render_page, submitted

_RUNS_LISTED = 20


class EvaluationForm(forms.Form):
    methods = forms.MultipleChoiceField(error_messages={"required": "Choose at least one method."})
    validation = forms.BooleanField(
        label="Use the validation split",
        required=False,
        help_text="Sets the test posts aside and splits the rest in the same way. Choose a method "
        "here, and then report its figure on the test posts.",
    )
    seed = forms.IntegerField(label="Random seed", min_value=0, max_value=2**31 - 1, initial=0)

    def __init__(self, allowed: list[str], **options: Any) -> None:
        super().__init__(**options)
        choices = [(name, name) for name in allowed]
        self.fields["methods"].choices = choices  # type: ignore[attr-defined]
        self.fields["methods"].initial = allowed


def recommenders(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    history = evaluation_report.history(dataset)
    runs = list(history.defer("result")[:_RUNS_LISTED])
    run = runs[0] if runs else None
    if (asked := request.GET.get("run")) and not (
        run := next((one for one in runs if str(one.pk) == asked), None)
    ):
        raise Http404
    if run and "download" in request.GET:
        return download(request, PRESENTATION, run.result, f"{dataset.name}-recommenders")
    if (offered := offer.stored(dataset)) is None and "seed" not in request.POST:
        return waiting_page(request, offer, dataset)
    # The corpus may have changed while the form was open.
    offered = offered or offer.of(dataset)

    allowed = [method["name"] for method in offered["methods"]]
    initial = run.parameters if run else {}
    form = submitted(EvaluationForm, request, allowed=allowed, initial=initial)
    if form.is_valid():
        asking = evaluation_report.job(dataset, **form.cleaned_data)
        queue.enqueue(work_out, owner=request.user, **asking)
        return redirect(request.path)
    jobs = Job.objects.filter(subject__startswith=f"{dataset.subject}:{evaluation_report.kind}:")
    job = jobs.first()
    return render_page(
        request,
        "analytics/recommenders/page.html",
        dataset,
        tab="recommenders",
        form=form,
        chosen=form["methods"].value() or ([] if form.is_bound else allowed),
        offer=offered,
        plan=split_sentences(offered) if allowed else [],
        job=queue.worth_showing(job),
        run=run,
        runs=runs,
        corpus=dataset.latest_corpus(),
        **(PRESENTATION.context(run.result, f"?run={run.pk}&download={{}}".format) if run else {}),
    )
