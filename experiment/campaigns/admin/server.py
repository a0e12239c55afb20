"""The mail page: whether sending works, what the operator must set, and the suppression list."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.campaigns import control, smtp, suppression, texts, webhooks
from experiment.campaigns.admin.forms import AddressForm, TestForm
from experiment.campaigns.models import Campaign, Message
from experiment.studies.models import Study, Suppression
from experiment.workbench.pages import problems_on, render_page, researcher, sees_addresses, visible


def mail_page(request: HttpRequest) -> HttpResponse:
    needed = "change" if request.method == "POST" else "view"
    if not request.user.has_perm(f"studies.{needed}_study"):
        raise PermissionDenied
    testing = "test" in request.POST
    initial = {"to": researcher(request).email}
    test = TestForm(request.POST if testing else None, initial=initial, label_suffix="")
    lookup = AddressForm(request.POST if "address" in request.POST else None, label_suffix="")
    if test.is_valid():
        with problems_on(test, "to"):
            site = settings.TAGSEED_URL
            body = f"Mail from tagseed at <{site}> reaches you."
            letter = texts.merge("Mail works", body, {}, f"{site}/unsubscribe/example")
            control.send_test(test.cleaned_data["to"], letter)
            messages.success(request, "Sending works: the mail server accepted the test.")
            return redirect(request.path)
    campaigns = Campaign.objects.filter(study__in=visible(request, Study)).select_related("study")
    latest = campaigns.exclude(worked_at=None).filter(trouble="").order_by("worked_at").last()
    counts = dict(Suppression.objects.values_list("reason").annotate(n=Count("*")))
    return render_page(
        request,
        "campaigns/server.html",
        Campaign,
        title="Mail",
        **(_look_up(request, lookup) if lookup.is_valid() else {}),
        test=test,
        lookup=lookup,
        obstacle=smtp.current_obstacle(),
        troubled=campaigns.exclude(trouble=""),
        last_sent=Message.objects.filter(campaign=latest, state=Message.State.SENT).exists()
        and latest,
        server=settings.EMAIL_URL,
        sender=settings.DEFAULT_FROM_EMAIL,
        address=settings.TAGSEED_URL,
        webhooks_on=bool(settings.EMAIL_WEBHOOK_SECRET),
        providers=webhooks.PROVIDERS,
        reasons=[(label, counts.get(reason, 0)) for reason, label in Suppression.Reason.choices],
    )


def _look_up(request: HttpRequest, form: AddressForm) -> dict[str, Any]:
    """Posted, to keep the address out of logs. Being listed can show that someone took part."""
    if not sees_addresses(request):
        raise PermissionDenied
    address = form.cleaned_data["address"]
    with problems_on(form, "address"):
        if "add" in request.POST:
            Suppression.add(address, Suppression.Reason.ADDED)
        elif "lift" in request.POST:
            suppression.lift(address)
    entry = suppression.entry_for(address)
    liftable = entry is not None and entry.reason in Suppression.LIFTABLE
    return {"checked": address, "entry": entry, "liftable": liftable}
