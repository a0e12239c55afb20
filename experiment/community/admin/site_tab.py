"""The data set's tab where a researcher switches its site on, and looks after it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from experiment.catalogue.models import Dataset
from experiment.community import addresses
from experiment.community.membership import members, sign_in_links
from experiment.community.models import HiddenTag, Site
from experiment.community.suggestions import fitting
from experiment.workbench.pages import page_url, problems_on, render_page, sees_addresses
from seeding.errors import InputError

_PER_PAGE = 25


class SiteForm(forms.ModelForm):
    class Meta:
        model = Site
        fields = ("enabled", "title", "slug")
        labels = {"enabled": "The site is on", "slug": "Name in its address"}
        help_texts = {"slug": "Letters, digits and hyphens. Changing it breaks earlier links."}
        error_messages = {"slug": {"unique": "Another site has this name. Choose another."}}


class MemberForm(forms.Form):
    email = forms.EmailField(label="Email address", max_length=254)
    imported_id = forms.CharField(
        label="Their id in the import",
        max_length=255,
        required=False,
        help_text="Only if you know that it is theirs: that member's tags become their own.",
    )
    moderator = forms.BooleanField(label="They moderate the site", required=False)


def site_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    saved, posted = Site.objects.filter(dataset=dataset), request.POST
    site = saved.first()
    # A copy of its own, since a form alters its instance even when it refuses.
    edited = saved.first() or addresses.new_site(dataset)
    form = SiteForm(posted if "save" in posted else None, instance=edited, label_suffix="")
    member_form = MemberForm(posted if "add" in posted else None, label_suffix="")
    context: dict[str, Any] = {"form": form, "member_form": member_form, "site": site}
    if form.is_valid():
        if on := form.save().enabled:
            fitting.keep_fresh(fitting.setup_of(dataset.pk))
        messages.success(request, f"The site is {'on' if on else 'off'}.")
        return redirect(page_url(dataset, "site"))
    if ("add" in posted or "link" in posted) and not sees_addresses(request):
        raise PermissionDenied
    if site and "add" in posted:
        if member_form.is_valid():
            with problems_on(member_form, "imported_id"):
                members.add_member(site, **member_form.cleaned_data)
                messages.success(request, "They can now sign in with that address.")
                return redirect(page_url(dataset, "site"))
    elif site and "link" in posted:
        email = get_object_or_404(site.members, external_id=posted["link"]).email
        context |= {"link": sign_in_links.new_link(site, email), "link_for": email}
    elif site and posted and "save" not in posted:
        try:
            members.moderate(site, posted, allowed=members.MEMBER_CHANGES)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())
    if site:
        context |= _lists(request, site)
    context |= {"tab": "site", "can_mail": sign_in_links.can_mail()}
    return render_page(request, "community/admin_site.html", dataset, **context)


def _lists(request: HttpRequest, site: Site) -> dict[str, Any]:
    wanted = request.GET.get("q", "").replace("\0", "").strip()
    matches = Q(external_id__icontains=wanted)
    if sees_addresses(request):
        matches |= Q(email__icontains=wanted)
    found = site.members.filter(matches).order_by("-moderator", "-id")
    return {
        "address": addresses.home_url(site),
        "total": site.members.count(),
        "page": Paginator(found, _PER_PAGE).get_page(request.GET.get("page")),
        "hidden": HiddenTag.objects.filter(dataset=site.pk).order_by("key"),
    }
