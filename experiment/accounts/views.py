from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from experiment.accounts.first_account import may_create_first_account
from experiment.accounts.passwords import mail_password_link
from experiment.campaigns.smtp import current_obstacle
from experiment.workbench.pages import submitted


class FirstAccountForm(UserCreationForm):
    first_name = forms.CharField(label="Your name", max_length=150, required=False)
    email = forms.EmailField(required=False, help_text="For resetting your password.")

    class Meta:
        model = User
        fields = ("username", "first_name", "email")
        help_texts = {"username": ""}


@never_cache
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not may_create_first_account(token):
        return render(request, "accounts/link_used.html", status=404)
    form = submitted(FirstAccountForm, request, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        login(request, form.save())
        return redirect("admin:index")
    context = admin.site.each_context(request) | {"title": "Create your account", "form": form}
    return render(request, "accounts/first_account.html", context)


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="Your email address")


@never_cache
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = submitted(ForgottenForm, request)
    if form.is_valid():
        address = form.cleaned_data["email"]
        # One mail in five minutes, so that this form cannot flood an inbox.
        if cache.add(f"reset:{address.lower()}", True, 300):
            for user in User.objects.filter(email__iexact=address, is_active=True):
                mail_password_link(user)
    context = {"title": "Reset your password", "form": form, "no_mail": current_obstacle()}
    return render(request, "accounts/forgotten.html", admin.site.each_context(request) | context)


class ChoosePassword(PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    post_reset_login = True
    success_url = reverse_lazy("admin:index")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**context)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"label_suffix": ""}
