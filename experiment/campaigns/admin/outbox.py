"""A campaign's messages, and the researcher's decisions on those that did not clearly go."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.campaigns import control, status
from experiment.campaigns.admin.campaign import numbered
from experiment.campaigns.models import Message
from experiment.campaigns.sending import settle_abandoned
from experiment.studies.models import Study
from experiment.whole_numbers import number_in
from experiment.workbench.pages import render_page

_PER_PAGE = 50


def outbox(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    campaign = numbered(study, number)
    settle_abandoned(campaign)
    totals = status.totals(campaign)
    state = request.GET.get("state", "")
    if state not in totals:
        state = next((one for one in totals if totals[one]), "sent")
    listed = campaign.messages.filter(state=state)
    if request.method == "POST":
        again = "again" in request.POST
        which = request.POST.get("again" if again else "count", "")
        chosen = listed if which == "all" else listed.filter(pk=number_in(which) or 0)
        decide = control.send_again if again else control.count_as_sent
        count = decide(campaign, chosen, request.user)
        messages.success(request, f"{'Queued again' if again else 'Counted as sent'}: {count:,}.")
        if again and campaign.paused:
            messages.warning(request, f"{campaign} is paused, so they wait until you resume it.")
        return redirect(request.get_full_path())
    # Ids first, so that a late page reads an index and not every row before it.
    ids = listed.order_by("due_at", "id").values_list("pk", flat=True)
    page = Paginator(ids, _PER_PAGE).get_page(request.GET.get("page"))
    rows = Message.objects.filter(pk__in=list(page)).select_related("participant")
    return render_page(
        request,
        "campaigns/messages.html",
        study,
        tab="mail",
        campaign=campaign,
        totals=totals,
        state=state,
        page=page,
        rows=rows.order_by("due_at", "id"),
    )
