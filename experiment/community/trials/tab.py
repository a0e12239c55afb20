"""A data set's Trials tab."""

import secrets

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from experiment.catalogue.models import Dataset
from experiment.community.models import Site, Trial
from experiment.community.trials import control
from experiment.jobs import queue
from experiment.workbench.pages import page_url, problems_on, render_page, submitted
from seeding.strategies import PAPER_STRATEGIES, PERSONALIZED, STRATEGY_LABELS

_WAYS = {
    Trial.Way.PROMPT: "an item's page asks members, in one tap, whether a few seed tags fit",
    Trial.Way.WEEK: "each week a new seed tag has a page of tiles",
    Trial.Way.CLOUD: "seed tags show in the clouds of items where they are ideal",
}
_LARGEST_SEED = 2**31 - 1


class TrialForm(forms.Form):
    way = forms.ChoiceField(
        label="Way of seeding",
        choices=[(way, f"{way.label}: {words}") for way, words in _WAYS.items()],
        initial=Trial.Way.PROMPT,
        widget=forms.RadioSelect,
    )
    strategy = forms.ChoiceField(
        choices=[(one, STRATEGY_LABELS[one]) for one in PAPER_STRATEGIES if one != PERSONALIZED],
        initial="hybrid",
        help_text="It ranks the tags of the latest snapshot.",
    )
    size = forms.IntegerField(label="Tags to seed", min_value=1, max_value=100, initial=20)
    randomised = forms.BooleanField(
        label="Run as a randomised trial",
        required=False,
        initial=True,
        help_text="Twice as many tags are matched in pairs, and a coin seeds one of each. "
        "The other is its control.",
    )
    cloud_percent = forms.IntegerField(
        label="Share of a cloud, %",
        min_value=1,
        max_value=50,
        initial=20,
        help_text="Only for places in clouds.",
    )
    seed = forms.IntegerField(
        label="Random seed",
        required=False,
        min_value=0,
        max_value=_LARGEST_SEED,
        help_text="Leave it blank to have one drawn. It is recorded either way.",
    )


def trials_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = submitted(TrialForm, request)
    if form.is_valid():
        if form.cleaned_data["seed"] is None:
            form.cleaned_data["seed"] = secrets.randbelow(_LARGEST_SEED)
        with problems_on(form):
            control.start(Trial(dataset=dataset, **form.cleaned_data), request.user)
            return redirect(request.path)
    seeded = Count("tags", filter=Q(tags__seeded=True))
    trials = [
        (trial, None if trial.started_at else queue.latest(control.prepare, trial.subject))
        for trial in dataset.trials.annotate(seeded=seeded).order_by("-id")
    ]
    live = Site.objects.filter(dataset=dataset, enabled=True).exists()
    return render_page(
        request, "trials/tab.html", dataset, tab="trials", form=form, trials=trials, live=live
    )


@require_POST
def stop_trial(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    if trial := dataset.trials.filter(pk=number).first():
        control.stop(trial)
        messages.success(request, f"Stopped: {trial}.")
    return redirect(page_url(dataset, "trials"))
