"""When a study's addresses are erased, and erasing them now."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.studies import abandonment, retention
from experiment.studies.models import Study
from experiment.workbench.pages import page_url, problems_on, render_page, submitted


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label="Days after closing",
        min_value=1,
        max_value=3650,
        help_text="The consent page states this. Once someone has agreed, it can only be "
        "shortened. Leave time to pay people.",
    )


def retention_page(request: HttpRequest, study: Study) -> HttpResponse:
    if "erase" in request.POST:
        retention.erase(study)
        messages.success(request, "Addresses, names, ids and personal links are erased.")
        return redirect(page_url(study, "retention"))
    form = submitted(RetentionForm, request, initial={"days": study.retention_days})
    if form.is_valid():
        with problems_on(form, "days"):
            retention.set_retention(study, form.cleaned_data["days"])
            messages.success(request, "The retention time is saved.")
            return redirect(page_url(study, "retention"))
        study.refresh_from_db()
    return render_page(
        request,
        "studies/retention.html",
        study,
        tab="retention",
        form=form,
        abandoned_at=abandonment.abandoned_at(study),
        obstacle=retention.obstacle_to_erasing(study),
        stopped=study.erases_at and not retention.is_scheduled(study),
    )
