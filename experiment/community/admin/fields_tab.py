"""A data set's Fields tab."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset
from experiment.community.fields import report
from experiment.community.fields.form import split_tags
from experiment.community.fields.setup import kinds_of
from experiment.community.models import Field, FieldSetup, Site
from experiment.community.suggestions import fitting
from experiment.community.tag_rules import checked_tag
from experiment.jobs import queue
from experiment.spreadsheets import write_csv
from experiment.workbench.pages import attachment, render_page, sees_addresses
from seeding.errors import InputError

_KINDS = {"thing": "Things", "action": "Verbs and events", "colour": "Colours", "any": "Any tag"}


class TagsField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        try:
            return list(dict.fromkeys(map(checked_tag, split_tags(super().clean(value)))))
        except InputError as error:
            raise forms.ValidationError(f"{error} Put commas between tags.") from error


class FieldsForm(forms.ModelForm):
    class Meta:
        model = FieldSetup
        fields = ("enabled", "only_suggested", "merging")
        labels = {
            "enabled": "Members tag in four fields",
            "only_suggested": "Allow only suggested tags",
            "merging": "Merge the neighbours of entered tags by",
        }
        help_texts = {
            "enabled": "Switching off brings back the single box, and loses no field.",
            "only_suggested": "Members tick and cannot type, and the API refuses other tags. "
            "The vocabulary then grows only by your starter tags.",
            "merging": "Vote favours a tag that goes with many of them; sum, one that goes "
            "strongly with any.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        setup = self.instance
        for field, kind in kinds_of(setup).items():
            starters = ", ".join(setup.starters.get(field, ()))
            self.fields |= {
                f"{field}_names": forms.CharField(max_length=40, initial=setup.labels[field]),
                f"{field}_kinds": forms.ChoiceField(choices=_KINDS, initial=kind),
                f"{field}_starters": TagsField(max_length=2000, required=False, initial=starters),
            }
            for part, label in (
                ("names", "Name"),
                ("kinds", "Suggest"),
                ("starters", "Starter tags"),
            ):
                self.fields[f"{field}_{part}"].label = label

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        names = [given.get(f"{field}_names", field).casefold() for field in Field.values]
        if len(set(names)) < len(names):
            raise forms.ValidationError("Give each field a different name.")
        for part in ("names", "kinds", "starters"):
            setattr(self.instance, part, {f: given.get(f"{f}_{part}") for f in Field.values})

    def general(self) -> list[forms.BoundField]:
        return [self[name] for name in self.Meta.fields]

    def each_field(self) -> list[list[forms.BoundField]]:
        return [[one for one in self if one.name.startswith(f"{f}_")] for f in Field.values]


def _setup(dataset: Dataset) -> FieldSetup:
    return FieldSetup.objects.filter(dataset=dataset).first() or FieldSetup(dataset=dataset)


def fields_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = FieldsForm(request.POST if request.method == "POST" else None, instance=_setup(dataset))
    if form.is_valid():
        if on := form.save().enabled:
            fitting.queue_fit(dataset, request.user)
        messages.success(request, f"Fields are {'on' if on else 'off'}.")
        return redirect(request.path)
    setup, job = _setup(dataset), fitting.latest_job(dataset)
    uses = report.uses(dataset, setup)
    return render_page(
        request,
        "community/fields/admin.html",
        dataset,
        tab="fields",
        form=form,
        setup=setup,
        uses=uses if any(use["applications"] or use["arms"] for use in uses) else [],
        has_wordnet=bool(wordnet.installed()),
        suggesting=fitting.setup_of(dataset.pk).enabled,
        live=Site.objects.filter(dataset=dataset, enabled=True).exists(),
        job=queue.worth_showing(job) if setup.enabled else None,
    )


def applications_csv(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    response = attachment(f"{dataset}-fields.csv", "text/csv")
    rows = report.application_rows(dataset, _setup(dataset), sees_addresses(request))
    write_csv(response, report.APPLICATIONS, rows)
    return response
