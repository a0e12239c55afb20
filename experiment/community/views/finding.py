"""Browsing and searching."""

from itertools import islice
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect, JsonResponse

from experiment.community import addresses, clouds
from experiment.community.models import Activity
from experiment.community.suggestions.tag_box import TagBox
from experiment.community.visits import Visit, on_site

ITEMS, TAGS = 24, 90  # on a page of a list
FIRST_ITEMS, FIRST_TAGS = 12, 24  # where a page has both
SUGGESTIONS = 8


def _asked(visit: Visit, name: str = "q") -> str:
    from seeding.folksonomy import tag_key

    return tag_key(visit.request.GET.get(name, ""))


@on_site
def home(visit: Visit) -> HttpResponse:
    tags = visit.shelf.spelt(islice(visit.shelf.tags(), FIRST_TAGS))
    items = visit.items(islice(visit.shelf.items(), FIRST_ITEMS))
    return visit.render("home", tags, cloud=clouds.sized(tags), items=items)


@on_site
def items(visit: Visit) -> HttpResponse:
    ids, more = visit.paged(visit.shelf.items(_asked(visit)), ITEMS)
    return visit.render("items", items=visit.items(ids), more=more)


@on_site
def tags(visit: Visit) -> HttpResponse:
    counts, more = visit.paged(visit.shelf.tags(_asked(visit)), TAGS)
    shown = visit.shelf.spelt(counts)
    return visit.render("tags", shown, tags=shown, more=more)


@on_site
def search(visit: Visit) -> HttpResponse:
    shelf = visit.shelf
    if not (asked := _asked(visit)):
        return visit.render("search")
    counts, more_tags = visit.paged(shelf.tags(asked), FIRST_TAGS)
    ids, more_items = visit.paged(shelf.items(asked), FIRST_ITEMS)
    tagged = []
    if meant := shelf.tag_meant(asked):
        key = meant[0]
        if visit.page == 1:
            visit.note(Activity.Kind.SEARCH, [key])
        counts = [meant, *(pair for pair in counts if pair[0] != key)]
        tagged = visit.items(shelf.items_with(key)[0][:FIRST_ITEMS])
    shown = shelf.spelt(counts)
    found: dict[str, Any] = {"tags": shown, "items": visit.items(ids), "tagged": tagged}
    return visit.render("search", shown, **found, more_tags=more_tags, more_items=more_items)


@on_site
def suggest(visit: Visit) -> HttpResponse:
    """Not views: the browser decides which of these it shows, and asks at every keystroke."""
    texts = []
    if asked := _asked(visit):
        if visit.member and (item := visit.request.GET.get("item")):
            found = TagBox(visit.shelf, visit.member_id, item).complete(asked, SUGGESTIONS)
        else:
            found = visit.shelf.spelt((k, 0) for k in visit.shelf.completions(asked, SUGGESTIONS))
        texts = [tag.text for tag in found]
        if "titles" in visit.request.GET:
            ids = islice(visit.shelf.items(asked), SUGGESTIONS // 2)
            texts += [item.title for item in visit.items(ids)]
    return JsonResponse({"suggestions": list(dict.fromkeys(texts))})


@on_site
def tag(visit: Visit) -> HttpResponse:
    shelf, asked, via = visit.shelf, _asked(visit, "tag"), visit.request.GET.get("via")
    key = shelf.rulings.kept(asked)
    count = shelf.tag_count(key)
    if not count and not clouds.is_seed_tag(shelf, key):
        return visit.render("no_tag", status=404)
    (shown,) = shelf.spelt([(key, count)])
    if via:
        visit.note(Activity.Kind.CLICK, [key], prompted=via == addresses.PROMPTED)
    if via or key != asked:
        # So that a reload is no second click. Never permanent, as a merge can be undone.
        return HttpResponseRedirect(addresses.tag_url(visit.site, shown.text))
    everything, counts = shelf.items_with(key)
    ids, more = visit.paged(everything, ITEMS)
    found = visit.items(ids)
    return visit.render(
        "tag",
        tag=shown,
        total=len(everything),
        items=found,
        rows=[(item, counts[item.external_id]) for item in found],
        more=more,
    )
