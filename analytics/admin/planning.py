"""Trying a study out with simulated participants, and planning its size."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.planning import jobs, wording
from analytics.planning.figures import figure
from analytics.reporting.figures import caption
from experiment.catalogue.models import Dataset
from experiment.studies.models import Study
from experiment.workbench.pages import problems_on, render_page, submitted, visible
from seeding.protocol import Protocol
from seeding.simulation.design import FINISHING, PEOPLE, Design
from seeding.strategies import PAPER_STRATEGIES, STRATEGY_LABELS


class SimulationForm(forms.Form):
    strategies = forms.MultipleChoiceField(
        label="Conditions",
        choices=STRATEGY_LABELS,
        initial=list(PAPER_STRATEGIES),
        widget=forms.CheckboxSelectMultiple,
    )
    study = forms.ModelChoiceField(
        Study.objects.none(), label="Protocol", required=False, empty_label="The default"
    )
    people = forms.IntegerField(
        label="Finishers an arm", min_value=1, initial=PEOPLE, help_text="A plan tries up to this."
    )
    runs = forms.IntegerField(min_value=1, initial=50)
    seed = forms.IntegerField(label="Random seed", min_value=0, max_value=2**31 - 1, initial=0)
    finishing = forms.FloatField(
        label="Share of the invited who finish",
        initial=FINISHING,
        help_text="For a plan. This default is the paper's.",
    )
    power = forms.FloatField(label="Power wanted", initial=Design.power, help_text="For a plan.")


def simulate(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    job = jobs.latest(dataset, request.user)
    initial = (job.arguments["design"] if job else {}) | {"study": request.GET.get("study")}
    form = submitted(SimulationForm, request, initial=initial)
    form.fields["study"].queryset = visible(request, Study).filter(dataset=dataset)  # type: ignore[attr-defined]
    if form.is_valid():
        with problems_on(form):
            study = form.cleaned_data.pop("study")
            design, protocol = Design(**form.cleaned_data), study.protocol if study else Protocol()
            jobs.ask(dataset, protocol, design, "plan" in request.POST, request.user)
            return redirect(request.path + (f"?study={study.pk}" if study else ""))
    shown = {}
    if result := job and job.result:
        shown = {
            "result": result,
            "summary": wording.summary(result),
            "table": wording.table(result),
            "figures": {"main": figure(result, caption(result))},
        }
    return render_page(
        request, "analytics/simulate.html", dataset, tab="simulate", form=form, job=job, **shown
    )
