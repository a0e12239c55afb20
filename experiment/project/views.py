from django import forms
from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from experiment.project.accounts import may_create_first_account


class FirstAccountForm(UserCreationForm):
    first_name = forms.CharField(label="Your name", max_length=150, required=False)
    email = forms.EmailField(required=False, help_text="Offered as your studies' contact.")

    class Meta:
        model = User
        fields = ("username", "first_name", "email")
        help_texts = {"username": ""}


def front_door(request: HttpRequest) -> HttpResponse:
    return render(request, "project/front_door.html")


@never_cache
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not may_create_first_account(token):
        return render(request, "project/link_used.html", status=404)
    form = FirstAccountForm(
        request.POST or None, instance=User(is_staff=True, is_superuser=True), label_suffix=""
    )
    if form.is_valid():
        login(request, form.save())
        return redirect("admin:index")
    context = admin.site.each_context(request) | {"title": "Create your account", "form": form}
    return render(request, "project/first_account.html", context)
