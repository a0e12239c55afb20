"""Asking for a link, using it, and signing out. Opening a link changes nothing."""

from django import forms
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse

from experiment.community.membership import cookies, leaving, sign_in_links
from experiment.community.visits import Visit, on_site
from experiment.limits.clients import client_address
from experiment.limits.counting import TooOften
from experiment.secret_links import secret_address
from seeding.errors import InputError


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254)


def _home(visit: Visit) -> str:
    return reverse("site_home", args=[visit.site.slug])


@on_site
def sign_in(visit: Visit) -> HttpResponse:
    request, status, problem = visit.request, 200, ""
    if request.method == "POST":
        form, wanted = AddressForm(request.POST), request.GET.get("next", "")[:2000]
        ours = wanted.startswith(_home(visit)) and wanted.isprintable()
        try:
            if not form.is_valid():
                raise InputError("Give an email address, such as ada@example.org.")
            email, client = form.cleaned_data["email"], client_address(request)
            sign_in_links.mail_link(visit.site, email, wanted if ours else "", client)
        except InputError as error:
            status, problem = 429 if isinstance(error, TooOften) else 400, str(error)
        else:
            return HttpResponseRedirect(f"{request.path}?sent")
    return visit.render(
        "sign_in", status=status, problem=problem, can_mail=sign_in_links.can_mail()
    )


@secret_address
@on_site
def enter(visit: Visit, token: str) -> HttpResponse:
    link = sign_in_links.live_link(visit.site, token).first()
    if link and visit.request.method != "POST":
        response = visit.render("enter", email=link.email)
    elif link and (member := sign_in_links.use_link(link)):
        response = HttpResponseRedirect(link.destination or _home(visit))
        cookies.remember(response, member)
    else:
        response = visit.render("link_used", status=410)
    return response


@on_site
def sign_out(visit: Visit) -> HttpResponse:
    response = HttpResponseRedirect(_home(visit))
    if visit.member and visit.request.method == "POST":
        cookies.sign_out(response, visit.member)
    return response


@on_site
def leave(visit: Visit) -> HttpResponse:
    if not (visit.member and visit.request.method == "POST"):
        return visit.render("leave")
    leaving.delete_account(visit.member)
    response = HttpResponseRedirect(f"{visit.request.path}?done")
    cookies.sign_out(response, visit.member)
    return response
