"""What a data set's relevance rests on, its calibration, and adding judgements."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.admin.waiting import report_job
from analytics.relevance import answers, jobs, page
from experiment.catalogue import uploads
from experiment.catalogue.forms import FilesField
from experiment.catalogue.models import Dataset, Snapshot
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.studies.models import Study, Task
from experiment.workbench.pages import render_page, researcher, submitted, visible

_FILES = Snapshot.Kind.JUDGEMENTS, Snapshot.Kind.CHECKS


class JudgementsForm(forms.Form):
    judgements = FilesField(
        required=False,
        help_text="A table with the columns item, tag and score: 1 to 5, or -1 for not sure. "
        "Or the 2021 Tag Genome's survey_answers.json together with its tags.json.",
    )
    kind = forms.ChoiceField(
        label="Use them to",
        widget=forms.RadioSelect,
        initial=Snapshot.Kind.JUDGEMENTS,
        choices=zip(_FILES, ("Improve the estimate", "Only check it"), strict=True),
    )

    def clean_judgements(self) -> list[Any]:
        if not self.cleaned_data["judgements"]:
            raise forms.ValidationError("Choose a file.")
        return self.cleaned_data["judgements"]


def relevance(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST" and "kind" not in request.POST:
        _change(request, dataset)
        return redirect(request.path)
    form = submitted(JudgementsForm, request)
    if form.is_valid():
        _upload(request, dataset, **form.cleaned_data)
        return redirect(request.path)

    upload = Job.objects.filter(subject__startswith=f"{dataset.subject}:judgements:").first()
    result = jobs.assessment.stored(dataset) or {}
    job = None if result else report_job(request, jobs.assessment, dataset)
    shown: dict[str, Any] = {}
    if check := result.get("check"):
        shown = {"check": check, "notes": page.check_notes(check)}
        if check["mae"] is not None:
            shown["table"] = page.calibration_table(check)
            shown["figures"] = {"calibration": page.calibration_figure(check)}
    return render_page(
        request,
        "analytics/relevance.html",
        dataset,
        tab="relevance",
        form=form,
        job=job,
        result=result,
        upload=queue.worth_showing(upload),
        imported=bool(dataset.summary["genome_tags"]),
        encoder=settings.TAGSEED_ENCODER,
        files=dataset.snapshots.filter(kind__in=_FILES).order_by("id"),
        studies=_studies(request, dataset),
        published={"auc": page.GENOME_AUC, "mae": page.GENOME_MAE},
        **shown,
    )


def _studies(request: HttpRequest, dataset: Dataset) -> list[dict[str, Any]]:
    """Another researcher's study is listed, without its name, only while it counts."""
    added, own = set(answers.judging_studies(dataset.pk)), set(visible(request, Study))
    return [
        {
            "study": study if study in own else None,
            "added": study in added,
            "pages": Task.objects.counted(study).count(),
        }
        for study in answers.finished_studies(dataset.pk)
        if study in own or study in added
    ]


def _upload(request: HttpRequest, dataset: Dataset, judgements: list[Any], kind: str) -> None:
    name, owner = ", ".join(file.name for file in judgements), researcher(request)
    files = {jobs.UPLOAD: judgements}
    staged = uploads.stage(owner, jobs.UPLOAD, files, name=name)
    queue.enqueue(
        jobs.add_upload,
        title=f"Read {name}",
        subject=f"{dataset.subject}:judgements:{staged.token}",
        owner=owner,
        dataset=dataset.pk,
        upload=staged.token,
        uploader=owner.pk,
        kind=kind,
    )


def _change(request: HttpRequest, dataset: Dataset) -> None:
    """Whatever a button names, if it is still there. With none, only assess again."""
    from experiment.catalogue import store

    for file in dataset.snapshots.filter(kind__in=_FILES):
        if request.POST.get("remove_file") == str(file.pk):
            store.remove_unused([file])
            messages.success(request, "Those judgements are removed.")
    for study in visible(request, Study).filter(dataset=dataset):
        if request.POST.get("add_study") == str(study.pk):
            answers.add_answers(study)
            messages.success(request, f"The answers of {study} count in the next estimate.")
        elif request.POST.get("remove_study") == str(study.pk):
            answers.remove_answers(study)
            messages.success(request, f"The answers of {study} no longer count.")
    jobs.assessment.current(dataset).delete()
    report_job(request, jobs.assessment, dataset)
