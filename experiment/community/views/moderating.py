"""The moderators' page. The tags on it are not views: nobody is browsing."""

from django.http import HttpResponse, HttpResponseRedirect

from experiment.catalogue.models import Item
from experiment.community.membership import members
from experiment.community.models import Application
from experiment.community.visits import Visit, on_site
from seeding.errors import InputError

RECENT = 30


@on_site
def moderate(visit: Visit) -> HttpResponse:
    if not (visit.member and visit.member.moderator):
        return visit.render("moderators_only", status=403)
    site, status, problem = visit.site, 200, ""
    if visit.request.method == "POST":
        try:
            _decide(visit)
        except InputError as error:
            status, problem = visit.refusal_status(error), str(error)
        else:
            return HttpResponseRedirect(visit.request.path)
    # Never a study's: those would tell a moderator who took part.
    own = visit.shelf.applications.exclude(source=Application.Source.STUDY)
    start = (visit.page - 1) * RECENT
    rulings = visit.shelf.rulings
    own = own.exclude(key__in=rulings.barred).exclude(item__in=rulings.items)
    recent = list(own.order_by("-id")[start:][: RECENT + 1])
    items = Item.objects.by_id(site.pk, [one.item for one in recent])
    # Only these are named: another site's ids may be addresses.
    authors = site.members.filter(external_id__in=[one.member for one in recent])
    return visit.render(
        "moderate",
        status=status,
        problem=problem,
        recent=[(one, items.get(one.item)) for one in recent[:RECENT]],
        more=len(recent) > RECENT,
        named=set(authors.values_list("external_id", flat=True)),
        blockable=set(authors.filter(moderator=False).values_list("external_id", flat=True)),
        hidden=sorted(rulings.hidden),
        blocked=site.members.filter(blocked=True).order_by("external_id"),
    )


def _decide(visit: Visit) -> None:
    visit.writer()
    site, posted = visit.site, visit.request.POST
    if site.members.filter(external_id=posted.get("block"), moderator=True).exists():
        raise InputError("Only the site's researchers can block a moderator.")
    members.moderate(site, posted, allowed=("block", "unblock"))
