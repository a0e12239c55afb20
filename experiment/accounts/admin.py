"""Researchers: inviting a colleague, and what administrators can change about one."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group, User
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.accounts.passwords import mail_password_link, password_link
from experiment.accounts.permissions import SEE_ADDRESSES, set_sees_addresses
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_url, render_page, researcher, sees_addresses, submitted

admin.site.unregister([User, Group])


def _addresses_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="May see the addresses of participants",
        required=False,
        help_text="With their names, ids and personal links, in the studies shared with them.",
    )


class InvitationForm(forms.Form):
    name = forms.CharField(max_length=150)
    email = forms.EmailField(max_length=150, help_text="It will be their username.")
    addresses = _addresses_field()

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        if User.objects.filter(Q(username__iexact=email) | Q(email__iexact=email)).exists():
            raise forms.ValidationError("That address has an account. Share your study with it.")
        return email


class ResearcherForm(forms.ModelForm):
    addresses = _addresses_field()

    class Meta:
        model = User
        fields = ("first_name", "email", "addresses", "is_superuser", "is_active")
        labels = {"first_name": "Name", "is_superuser": "Administrator", "is_active": "May sign in"}
        help_texts = {
            "is_superuser": "Sees every study and every address, and manages accounts.",
            "is_active": "Turn this off when someone leaves. Their studies stay.",
        }


def invite(request: HttpRequest) -> HttpResponse:
    form = submitted(InvitationForm, request)
    if not sees_addresses(request):
        del form.fields["addresses"]  # nobody passes on what they lack
    if form.is_valid():
        email = form.cleaned_data["email"]
        name = form.cleaned_data["name"]
        user = User.objects.create_user(email, email, first_name=name, is_staff=True)
        set_sees_addresses(user, form.cleaned_data.get("addresses", False))
        return _deliver_link(request, user, inviter=researcher(request))
    return render_page(request, "accounts/invite.html", User, form=form, title="Invite")


def researcher_page(request: HttpRequest, user: User) -> HttpResponse:
    if "reset" in request.POST:
        return _deliver_link(request, user)
    granted = user.user_permissions.filter(codename=SEE_ADDRESSES.partition(".")[2]).exists()
    form = submitted(ResearcherForm, request, instance=user, initial={"addresses": granted})
    # An administrator cannot lock themselves out, so there is always one.
    for name in ("is_superuser", "is_active"):
        form.fields[name].disabled = user == request.user
    if form.is_valid():
        set_sees_addresses(form.save(), form.cleaned_data["addresses"])
        messages.success(request, "The account is saved.")
        return redirect(page_url(user))
    return render_page(request, "accounts/researcher.html", user, form=form)


def _deliver_link(request: HttpRequest, user: User, inviter: User | None = None) -> HttpResponse:
    """By mail where that works, so that nobody but its owner ever holds the link."""
    if mail_password_link(user, inviter):
        messages.success(request, f"A link to choose a password is on its way to {user.email}.")
        return redirect("admin:auth_user_changelist")
    return render_page(request, "accounts/pass_on.html", user, link=password_link(user))


@admin.register(User)
class ResearcherAdmin(PagesAdmin):
    list_template = "accounts/list.html"
    ordering = ("username",)
    add_page = invite
    pages = {"change": ("change/", researcher_page)}

    def has_delete_permission(self, request: HttpRequest, user: User | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        trusted = [user for user in User.objects.all() if user.has_perm(SEE_ADDRESSES)]
        return super().changelist_view(request, {"title": "Researchers", "trusted": trusted})
