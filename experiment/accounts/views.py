"""Signing in, creating the first account, and resetting a password."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from experiment.accounts import guessing
from experiment.accounts.first_account import may_create_first_account
from experiment.accounts.passwords import request_reset
from experiment.campaigns.smtp import current_obstacle
from experiment.limits import rates
from experiment.limits.clients import client_address
from experiment.limits.counting import TooOften, spend_all
from experiment.secret_links import secret_address
from experiment.workbench.pages import submitted


@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    """The admin's own page, with a limit on wrong passwords."""
    if request.method != "POST":
        return admin.site.login(request)
    username = request.POST.get("username", "")
    charges = guessing.charges_for(request, username)
    try:
        spend_all(*charges)
    except TooOften as refusal:
        return _too_often(request, refusal)
    response = admin.site.login(request)
    if response.status_code == 302:
        for limit, who in charges:
            limit.refund(who)
        guessing.remember_browser(response, username)
    return response


def _too_often(request: HttpRequest, refusal: TooOften) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": "Too many tries", "refusal": refusal}
    response = render(request, "accounts/too_often.html", context, status=429)
    response["Retry-After"] = refusal.seconds
    return response


class FirstAccountForm(UserCreationForm):
    first_name = forms.CharField(label="Your name", max_length=150, required=False)
    email = forms.EmailField(required=False, help_text="For resetting your password.")

    class Meta:
        model = User
        fields = ("username", "first_name", "email")
        help_texts = {"username": ""}


@secret_address
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not may_create_first_account(token):
        return render(request, "accounts/link_used.html", status=404)
    form = submitted(FirstAccountForm, request, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        login(request, user := form.save())
        guessing.remember_browser(response := redirect("admin:index"), user.username)
        return response
    context = admin.site.each_context(request) | {"title": "Create your account", "form": form}
    return render(request, "accounts/first_account.html", context)


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="Your email address")


@never_cache
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = submitted(ForgottenForm, request)
    if form.is_valid():
        address = form.cleaned_data["email"]
        try:
            rates.RESETS_BY_CLIENT.spend(client_address(request))
        except TooOften as refusal:
            return _too_often(request, refusal)
        with suppress(TooOften):  # the link that was just sent still works
            rates.RESETS_TO_ADDRESS.spend(address.lower())
            request_reset(address)
    context = {"title": "Reset your password", "form": form, "no_mail": current_obstacle()}
    return render(request, "accounts/forgotten.html", admin.site.each_context(request) | context)


@method_decorator(secret_address, name="dispatch")
class ChoosePassword(PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    post_reset_login = True
    success_url = reverse_lazy("admin:index")

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 404)

    def form_valid(self, form: Any) -> HttpResponse:
        guessing.remember_browser(response := super().form_valid(form), form.user.username)
        return response

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**context)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"label_suffix": ""}
