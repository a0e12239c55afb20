"""Which researchers can see a study or a data set."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.naming import Named
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_url, render_page, researcher, submitted


class ResearchersField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, user: Any) -> str:
        name = f"{user.get_full_name()} ({user})" if user.get_full_name() else str(user)
        return name + ", who sees everything as an administrator" * user.is_superuser


class SharingForm(forms.Form):
    researchers = ResearchersField(
        User.objects.filter(is_active=True).order_by("username"),
        label="Shared with",
        required=False,
    )


def sharing_page(request: HttpRequest, subject: Named) -> HttpResponse:
    form = submitted(SharingForm, request, initial={"researchers": subject.researchers.all()})
    if form.is_valid():
        chosen, me = form.cleaned_data["researchers"], researcher(request)
        if not chosen and not me.is_superuser:
            form.add_error("researchers", "Leave at least one researcher with access.")
        else:
            with transaction.atomic():
                subject.share_with(chosen)
            messages.success(request, "Sharing is saved.")
            still_mine = me.is_superuser or me in chosen
            return redirect(page_url(subject) if still_mine else "admin:index")
    template = f"{subject._meta.app_label}/sharing.html"
    return render_page(request, template, subject, tab="sharing", form=form)


class SharedAdmin(PagesAdmin):
    """Administrators see every row, and other researchers those shared with them."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request)
        return rows if researcher(request).is_superuser else rows.filter(researchers=request.user)
