"""A data set's API tab."""

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from experiment.api import keys
from experiment.api.models import Batch, Key
from experiment.catalogue.models import Dataset
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import (
    page_about,
    page_url,
    problems_on,
    render_page,
    researcher,
    submitted,
)


class KeyForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Where it will be used, such as “Film club”.")
    scopes = forms.MultipleChoiceField(
        label="What it may do",
        choices=Key.Scope.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one."},
    )


def api_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form, secret = submitted(KeyForm, request), ""
    if form.is_valid():
        with problems_on(form, "name"):
            # Shown in this response: a redirect would have to store it.
            secret = keys.make_key(dataset, researcher(request), **form.cleaned_data)
            form = KeyForm(label_suffix="")
    made = Key.objects.filter(dataset=dataset).select_related("maker")
    made = made.order_by(F("revoked_at").desc(nulls_first=True), "-id")
    return render_page(
        request,
        "api/keys.html",
        dataset,
        tab="api",
        form=form,
        secret=secret,
        keys=[(key, keys.maker_has_access(key)) for key in made],
        batches=Batch.objects.filter(dataset=dataset).order_by("-id")[:10],
        address=settings.TAGSEED_URL,
    )


@require_POST
def revoke(request: HttpRequest, dataset: Dataset, key: int) -> HttpResponse:
    keys.revoke(found := get_object_or_404(Key, dataset=dataset, pk=key))
    messages.success(request, f"{found} is revoked.")
    return redirect(page_url(dataset, "api"))


@admin.register(Key)
class KeyAdmin(PagesAdmin):
    """Lends its addresses to the tab; it has no list of its own."""

    def get_urls(self) -> list[URLPattern]:
        return [
            page_about(Dataset, "dataset/<int:pk>/", "api", api_page),
            page_about(Dataset, "dataset/<int:pk>/<int:key>/revoke/", "revoke_key", revoke),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
