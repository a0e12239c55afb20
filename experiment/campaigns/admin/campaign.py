"""A study's Mail tab: each campaign's progress, its text and its timing."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.campaigns import after_restore, control, letters, recipients, status, texts
from experiment.campaigns.admin.forms import TestForm, TextForm, TimingForm
from experiment.campaigns.models import Campaign
from experiment.campaigns.sending import settle_abandoned
from experiment.campaigns.smtp import current_obstacle
from experiment.studies.models import Study
from experiment.studies.models.people import number_of
from experiment.whole_numbers import number_in
from experiment.workbench.pages import (
    page_url,
    problems_on,
    render_page,
    researcher,
    sees_addresses,
    submitted,
)
from seeding.errors import InputError


def numbered(study: Study, number: int) -> Campaign:
    for campaign in control.campaigns_of(study):
        if campaign.number == number:
            return campaign
    raise Http404


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        try:
            _act(request, study)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(page_url(study, "mail"))
    cards = [_card(campaign) for campaign in control.campaigns_of(study)]
    _offer_sending(cards)
    return render_page(
        request,
        "campaigns/overview.html",
        study,
        tab="mail",
        cards=cards,
        obstacle=current_obstacle(),
        anyone=study.participants.exclude(email="").exists(),
        closed=not study.may_send,
        live=any(card["state"] in ("sending", "retrying") for card in cards),
        next_reminder=len(cards) if len(cards) <= control.MOST_REMINDERS else None,
    )


def _act(request: HttpRequest, study: Study) -> None:
    if (number := number_in(request.POST.get("campaign", ""))) is None:
        raise Http404
    if "add" in request.POST:
        control.add_reminder(study, number)
        return
    campaign = numbered(study, number)
    if "send" in request.POST:
        control.send_now(campaign, request.user)
    elif "pause" in request.POST:
        control.pause(campaign)
    elif "resume" in request.POST:
        control.resume(campaign, request.user)
    elif "doubt" in request.POST:
        after_restore.doubt_the_rest(campaign)
    elif "confirm" in request.POST:
        control.confirm_overdue(campaign, request.user)


def _card(campaign: Campaign) -> dict[str, Any]:
    settle_abandoned(campaign)
    health = status.health(campaign)
    return health | {
        "campaign": campaign,
        "held": status.is_held(campaign),
        "subject": letters.specimen(campaign).subject,
        "totals": [(state, health[state]) for state in status.TOTALS],
        "settled": health["recipients"] - health["pending"],
    }


def _offer_sending(cards: list[dict[str, Any]]) -> None:
    """Counting reads every participant, so of the reminders only the next is counted."""
    invitation, *reminders = cards
    upcoming = next((card for card in reminders if not card["recipients"]), reminders[-1])
    for card in cards:
        if card["state"] == "sending":
            continue
        if card is invitation or card is upcoming:
            count = recipients.audience(card["campaign"])
            card["audience"] = count and f"{count:,} {'person' if count == 1 else 'people'}"
        elif invitation["sent"]:
            card["audience"] = "anyone new" if card["recipients"] else "the unfinished"


def text(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    """Both buttons post the text, so that a test is of what is on the screen."""
    campaign = numbered(study, number)
    preview = _preview(request, campaign)
    form = submitted(TextForm, request, instance=campaign)
    test = TestForm(label_suffix="", initial={"to": researcher(request).email})
    if "test" in request.POST:
        test = submitted(TestForm, request)
    test.use_required_attribute = False
    if form.is_valid():
        campaign.save(update_fields=TextForm.Meta.fields)
        messages.success(request, "The text is saved.")
        if not test.is_bound:
            return redirect(request.get_full_path())
        if test.is_valid():
            with problems_on(test, "to"):
                control.send_test(test.cleaned_data["to"], letters.specimen(campaign))
                messages.success(request, f"A test went to {test.cleaned_data['to']}.")
                return redirect(request.get_full_path())
        preview = _preview(request, campaign)
    context = {"campaign": campaign, "form": form, "test": test, "fields": texts.FIELDS}
    return render_page(request, "campaigns/text.html", study, tab="mail", **context, **preview)


def _preview(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    people = campaign.study.participants.exclude(email="").order_by("number")
    if wanted := request.GET.get("for", "").replace("\0", "").strip():
        if "@" in wanted and sees_addresses(request):
            people = people.filter(email=wanted.lower())
        else:
            people = people.filter(number=number_of(wanted) or 0)
    person = people.first()
    if person and sees_addresses(request):
        letter, to = letters.letter_to(campaign, person), person.email
    else:
        letter, to = letters.specimen(campaign, "[name]" if person and person.name else ""), ""
    # The frame is sandboxed, so a link that wants a new window does nothing.
    inert = letter.html.replace("<head>", '<head><base target="_blank">', 1)
    return {"wanted": wanted, "person": person, "letter": letter, "to": to, "html": inert}


def timing(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    campaign = numbered(study, number)
    form = submitted(TimingForm, request, campaign=campaign)
    if form.is_valid():
        with problems_on(form, "send_at"):
            control.plan(campaign, **form.cleaned_data, owner=request.user)
            messages.success(request, "The timing is saved.")
            return redirect(page_url(study, "mail"))
    context = {"tab": "mail", "campaign": campaign, "form": form}
    return render_page(request, "campaigns/timing.html", study, **context)
