"""Where members answer a trial: a question on an item's page, and the tag of the week's tiles."""

from collections.abc import Mapping

from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from experiment.community.addresses import PROMPTED
from experiment.community.browsing import ShownTag
from experiment.community.models import Activity, Trial
from experiment.community.trials import answering, offers
from experiment.community.visits import Visit, on_site
from experiment.whole_numbers import number_in
from seeding.errors import InputError

_REPLIES = {"yes": True, "no": False, "unsure": None}


@on_site
def answer(visit: Visit, item: str) -> HttpResponse:
    back, posted = reverse("site_item", args=[visit.site.slug, item]), visit.request.POST
    if visit.request.method != "POST":
        return redirect(back)
    if (reply := posted.get("reply", "")) not in _REPLIES:
        raise BadRequest
    try:
        _record(visit, Trial.Way.PROMPT, {item: _REPLIES[reply]})
    except InputError as error:
        return _refused(visit, error, back)
    return redirect(f"{back}?answered#questions")


@on_site
def week(visit: Visit) -> HttpResponse:
    request = visit.request
    if request.method == "POST":
        return _answer_week(visit)
    if not (tag := offers.tag_of_week(visit.site.pk, timezone.now())):
        if "answered" in request.GET:
            return redirect("site_home", visit.site.slug)
        raise Http404
    if request.GET.get("via") == PROMPTED:
        visit.note(Activity.Kind.CLICK, [tag.key], prompted=True)
    shown = ShownTag(tag.key, tag.tag, 0, True)
    items = visit.items(offers.tiles_for(tag, visit.member_id))
    thanks = "answered" in request.GET
    return visit.render("trials/week", [shown], tag=tag, link=shown, items=items, thanks=thanks)


def _answer_week(visit: Visit) -> HttpResponse:
    request = visit.request
    shown, ticked = request.POST.getlist("shown"), request.POST.getlist("ticks")
    if len(shown) > offers.PROTOCOL.items_per_page or not set(ticked) <= set(shown):
        raise BadRequest
    try:
        _record(visit, Trial.Way.WEEK, {item: item in ticked for item in shown})
    except InputError as error:
        return _refused(visit, error, request.path)
    return redirect(f"{request.path}?answered")


def _record(visit: Visit, way: str, fits: Mapping[str, bool | None]) -> None:
    member, tag = visit.writer(), number_in(visit.request.POST.get("tag", ""))
    if tag is None:
        raise BadRequest
    answering.record(visit.site.pk, way, tag, member.external_id, fits)


def _refused(visit: Visit, error: InputError, back: str) -> HttpResponse:
    status = visit.refusal_status(error, usual=409)
    # Offering the same post again keeps the ticks of someone who must wait.
    again = [
        (name, value)
        for name in ("tag", "reply", "shown", "ticks")
        for value in visit.request.POST.getlist(name)
        if status == 429
    ]
    return visit.render("trials/refused", (), status, reason=str(error), back=back, again=again)
