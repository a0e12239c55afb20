"""Creating a study, and editing its protocol and texts."""

from dataclasses import asdict

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue.models import Dataset
from experiment.studies import lifecycle
from experiment.studies.admin.forms import CloneForm, NewStudyForm, ProtocolForm, TextsForm
from experiment.studies.jobs import queue_seed_sets
from experiment.studies.models import Study
from experiment.workbench.pages import (
    page_url,
    problems_on,
    render_page,
    researcher,
    submitted,
    visible,
)
from seeding.protocol import PAPER, Protocol

PRESETS = {"default": Protocol(), "paper": PAPER}


def new_study(request: HttpRequest) -> HttpResponse:
    initial = {
        "dataset": request.GET.get("dataset"),
        "researcher": researcher(request).get_full_name(),
        "contact": researcher(request).email,
    }
    datasets = visible(request, Dataset)
    form = submitted(NewStudyForm, request, datasets=datasets, initial=initial)
    if form.is_valid():
        with problems_on(form, "name"), transaction.atomic():
            study = lifecycle.create_study(**form.cleaned_data)
            return _begin(request, study)
    return render_page(
        request, "studies/new.html", Study, form=form, datasets=datasets, title="New study"
    )


def clone(request: HttpRequest, study: Study) -> HttpResponse:
    if not request.user.has_perm("studies.add_study"):
        raise PermissionDenied
    initial = {"name": f"{study.name} again", "dataset": study.dataset_id}
    form = submitted(CloneForm, request, datasets=visible(request, Dataset), initial=initial)
    if form.is_valid():
        with problems_on(form, "name"), transaction.atomic():
            return _begin(request, lifecycle.clone_study(study, **form.cleaned_data))
    return render_page(request, "studies/clone.html", study, tab="change", form=form)


def _begin(request: HttpRequest, study: Study) -> HttpResponse:
    study.researchers.add(researcher(request))
    queue_seed_sets(study, request.user)
    return redirect(page_url(study))


def protocol(request: HttpRequest, study: Study) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", "")) if study.is_draft else None
    shown = asdict(preset or study.protocol) | {"excluded_tags": study.protocol.excluded_tags}
    arms = [condition.strategy for condition in study.conditions.all()]
    form = submitted(ProtocolForm, request, initial=shown | {"strategies": arms})
    form.fields["strategies"].disabled = study.participants.exists()
    if form.is_valid():
        strategies = form.cleaned_data.pop("strategies")
        wanted = Protocol(**form.cleaned_data)
        with problems_on(form), transaction.atomic():
            if (wanted, strategies) != (study.protocol, arms):
                lifecycle.change_protocol(study, wanted, strategies)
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
            lifecycle.save_texts(study)
            if form.cleaned_data["survey"] != survey:
                lifecycle.set_questions(study, form.cleaned_data["survey"])
            messages.success(request, "The texts are saved.")
            return redirect(page_url(study))
    agreed = dict(study.participants.values_list("consent_version").annotate(Count("id")))
    versions = [(consent, agreed.get(consent.version, 0)) for consent in study.consents.reverse()]
    return render_page(
        request, "studies/texts.html", study, tab="texts", form=form, versions=versions
    )
