"""The pages of a site with fields: fresh suggestions as a member types, and searching."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse

from experiment.community.fields import form
from experiment.community.models import Activity
from experiment.community.searching import results
from experiment.community.views.finding import ITEMS
from experiment.community.visits import Visit, on_site
from seeding.errors import InputError


@on_site
def offers(visit: Visit, item: str) -> HttpResponse:
    row = visit.item(item)
    if not (setup := visit.field_setup):
        raise Http404
    if not visit.may_write:
        raise PermissionDenied
    wanted = [field for field in setup.labels if field != visit.request.POST.get("except")]
    return visit.render("fields/refreshed", boxes=form.boxes(visit, setup, row, wanted))


@on_site
def search(visit: Visit) -> HttpResponse:
    """The tags on this page cannot be followed, so they are no views."""
    if not visit.field_setup:
        raise Http404
    labels = visit.field_setup.labels
    given, skip = visit.request.GET, (visit.page - 1) * ITEMS
    asked = {field: given.get(field, "").strip() for field in labels}
    boxes = [(field, label, asked[field]) for field, label in labels.items()]
    if not any(asked.values()):
        return visit.render("fields/search", boxes=boxes)
    try:
        found = results.search(visit.shelf, asked, ITEMS, skip)
    except InputError as error:
        return visit.render("fields/search", status=400, boxes=boxes, problem=str(error))
    # Paging, or changing one field, is no new search for the words that stay.
    if "page" not in given:
        new = [w.key for w in found.words if w.in_use and w.key not in given.getlist("counted")]
        visit.note(Activity.Kind.SEARCH, new)
    cards = [
        (one, [(tag, [labels[f] for f in its]) for tag, its in one.tags.items()])
        for one in found.results
    ]
    items, more = [one.item for one in found.results], skip + ITEMS < found.total
    return visit.render(
        "fields/search", boxes=boxes, found=found, cards=cards, items=items, more=more
    )
