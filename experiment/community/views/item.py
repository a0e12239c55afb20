"""An item's page, where members tag and vote."""

from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseRedirect

from experiment.catalogue.models import Item
from experiment.community import activity, clouds, tagging
from experiment.community.fields import form
from experiment.community.models import Application, Showing, Trial
from experiment.community.searching.results import similar
from experiment.community.suggestions.tag_box import TagBox
from experiment.community.visits import Visit, on_site
from seeding.errors import InputError

CLOUD = 40
_THUMBS = {"up": 1, "down": -1, "unvote": 0}
_SOURCES = {
    "add": Application.Source.SITE,
    "accept": Application.Source.PROMPTED,
    "suggested": Application.Source.SUGGESTED,
}


@on_site
def item_page(visit: Visit, item: str) -> HttpResponse:
    request = visit.request
    row = visit.item(item)
    if request.method != "POST" or "refresh" in request.POST:
        return _show(visit, row)
    try:
        place = _change(visit, item)
    except InputError as error:
        return _show(visit, row, visit.refusal_status(error), str(error))
    page = f"?page={visit.page}" * (visit.page > 1)
    return HttpResponseRedirect(f"{request.path}{page}#{place}")


def _change(visit: Visit, item: str) -> str:
    """Gives the part of the page to return to."""
    from seeding.folksonomy import tag_key

    posted, member = visit.request.POST, visit.writer()
    actions = *_SOURCES, "remove", "fields", "move", *_THUMBS
    action = next((name for name in actions if name in posted), None)
    if action is None:
        raise BadRequest
    text = str(posted[action])
    key = visit.shelf.rulings.kept(tag_key(text))  # the page may be from before a merge
    if action == "remove":
        tagging.remove_tag(member, item, key)
    elif action == "fields":
        form.save(member, item, posted)
    elif action == "move":
        field, _, key = text.partition(":")
        tagging.move_tag(member, item, tag_key(key), field)
    elif action in _THUMBS:
        if _THUMBS[action] and key not in visit.shelf.tags_on(item):
            raise InputError("That tag is no longer here.")
        tagging.vote(member, item, key, _THUMBS[action])
        return clouds.anchor(key)
    else:
        tagging.add_tag(member, item, text, _SOURCES[action])
    return "suggestions" if action == "suggested" else "yours"


def _show(visit: Visit, row: Item, status: int = 200, problem: str = "") -> HttpResponse:
    shelf, item, member = visit.shelf, row.external_id, visit.member_id
    counts, more = visit.paged(shelf.tags_on(item).items(), CLOUD)
    tags = shelf.spelt(counts)
    own, suggested, boxes, setup = [], [], [], visit.field_setup
    if visit.may_write:
        if setup:
            keys, boxes = shelf.own_keys(item, member), form.boxes(visit, setup, row)
        else:
            box = TagBox(shelf, member, item)
            keys = box.own
            seen = activity.from_a_person(visit.request)
            suggested = box.suggest(channel=Showing.Channel.SITE if seen else None)
        own = shelf.spelt((key, 1) for key in sorted(keys))
    if visit.page == 1 and Trial.Way.CLOUD in visit.trial_ways:
        tags += clouds.seeded(shelf, visit.site, item, member, [tag.key for tag in tags])
    return visit.render(
        "item",
        [*own, *tags],
        status,
        item=row,
        cloud=clouds.with_thumbs(shelf, item, member, tags),
        own=own,
        suggested=suggested,
        fields=setup and form.by_field(visit, setup, item, own),
        boxes=boxes,
        similar=[one.item for one in similar(shelf, item)] if visit.page == 1 else [],
        more=more,
        problem=problem,
        typed=visit.request.POST.get("add", ""),
    )
