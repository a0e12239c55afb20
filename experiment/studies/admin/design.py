"""Creating a study, and editing its protocol and texts."""

from dataclasses import asdict

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue.models import Dataset
from experiment.studies import lifecycle
from experiment.studies.admin.forms import NewStudyForm, ProtocolForm, TextsForm
from experiment.studies.jobs import queue_seed_sets
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, problems_on, render_page, submitted, visible
from seeding.protocol import PAPER, Protocol

PRESETS = {"default": Protocol(), "paper": PAPER}


def new_study(request: HttpRequest) -> HttpResponse:
    initial = {
        "dataset": request.GET.get("dataset"),
        "researcher": request.user.get_full_name(),  # type: ignore[union-attr]
        "contact": request.user.email,  # type: ignore[union-attr]
    }
    datasets = visible(request, Dataset)
    form = submitted(NewStudyForm, request, datasets=datasets, initial=initial)
    if form.is_valid():
        with problems_on(form, "name"), transaction.atomic():
            study = lifecycle.create_study(**form.cleaned_data)
            queue_seed_sets(study, request.user)
            return redirect(page_url(study))
    template = "studies/new.html" if datasets.exists() else "catalogue/none.html"
    return render_page(request, template, Study, form=form, title="New study")


def protocol(request: HttpRequest, study: Study) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", "")) if study.is_draft else None
    shown = asdict(preset or study.protocol) | {"excluded_tags": study.protocol.excluded_tags}
    form = submitted(ProtocolForm, request, initial=shown)
    if form.is_valid():
        wanted = Protocol(**form.cleaned_data)
        if wanted != study.protocol:
            with transaction.atomic():
                lifecycle.change_protocol(study, wanted)
                queue_seed_sets(study, request.user)
        messages.success(request, "The protocol is saved.")
        return redirect(page_url(study))
    return render_page(
        request, "studies/protocol.html", study, tab="protocol", form=form, preset=preset
    )


def texts(request: HttpRequest, study: Study) -> HttpResponse:
    survey = [question.text for question in study.questions.all()]
    form = submitted(TextsForm, request, instance=study, initial={"survey": survey})
    form.fields["survey"].disabled = not study.is_draft
    if form.is_valid():
        with problems_on(form, "survey"), transaction.atomic():
            study.save(update_fields=TextsForm.Meta.fields)
            if form.cleaned_data["survey"] != survey:
                lifecycle.set_questions(study, form.cleaned_data["survey"])
            messages.success(request, "The texts are saved.")
            return redirect(page_url(study))
    return render_page(request, "studies/texts.html", study, tab="texts", form=form)
