"""Version 1. Docstrings here are shown on the OpenAPI page."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import include, path
from ninja import NinjaAPI, Query
from ninja.errors import HttpError

from experiment.api import batches, keys, schemas, searching, seed_tags, tag_box
from experiment.api.models import Key
from experiment.api.refusals import ApiKey, known_parameters_only, word_refusals
from experiment.community.browsing import Shelf
from experiment.community.fields.setup import fields_of
from experiment.studies.models import Study
from experiment.studies.publishing import published_applications
from experiment.workbench.pages import sees_addresses, visible

api = NinjaAPI(
    title="tagseed API",
    version="1",
    description="Connects a tagging site to one data set. Make a key in the data set's API tab, "
    f"and give it under Authorize. A batch has at most {schemas.MOST_ENTRIES:,} entries and "
    "2.5 MB. It is stored whole or not at all, and counts once however often it is sent.",
    docs_url=None,
    openapi_url=None,
)
word_refusals(api)
api.add_decorator(known_parameters_only)


class KeyedRequest(HttpRequest):
    auth: Key


def _operation(scope: str, answer: type, *refusals: int) -> dict[str, Any]:
    problems = dict.fromkeys((401, 403, 422, 429, *refusals), schemas.Problem)
    return {"auth": ApiKey(scope), "tags": [scope], "response": {200: answer, **problems}}


@api.get("/key", auth=ApiKey(), tags=["key"], response=schemas.KeyDetails)
def check_a_key(request: KeyedRequest) -> schemas.KeyDetails:
    """Says what the key is for. Any scope will do."""
    key = request.auth
    return schemas.KeyDetails(
        name=key.name, dataset=key.dataset.name, scopes=key.scopes, fields=fields_of(key.dataset_id)
    )


@api.post("/events", **_operation("events", schemas.Receipt, 409, 413))
def send_events(request: KeyedRequest, sent: schemas.Events) -> schemas.Receipt:
    """Counts views, clicks, searches and thumbs. Leave crawlers out before you send."""
    return batches.count_events(request.auth.dataset_id, sent)


@api.post("/applications", **_operation("applications", schemas.Receipt, 409, 413))
def send_applications(request: KeyedRequest, sent: schemas.Applications) -> schemas.Receipt:
    """Adds members' tags to items. Any there already, or published by a study, are skipped."""
    return batches.add_applications(request.auth.dataset_id, sent)


@api.post("/applications/removals", **_operation("applications", schemas.Receipt, 409, 413))
def take_back_applications(request: KeyedRequest, sent: schemas.Removals) -> schemas.Receipt:
    """Removes applications that were imported or sent here. Any others are skipped."""
    return batches.remove_applications(request.auth.dataset_id, sent)


@api.get("/seed-tags", **_operation("read", schemas.SeedTags, 503))
def get_seed_tags(request: KeyedRequest, wanted: Query[schemas.SeedTagsWanted]) -> schemas.SeedTags:
    """The tags that a strategy would seed, best first. After a 503, wait for `Retry-After`."""
    return seed_tags.seed_tags(request.auth, wanted)


@api.get("/tasks", **_operation("read", schemas.Tasks, 503))
def suggest_tasks(request: KeyedRequest, wanted: Query[schemas.TasksWanted]) -> schemas.Tasks:
    """Seed tags to ask a member about, each with items that nobody has yet put it on."""
    return seed_tags.tasks(request.auth, wanted)


@api.post("/suggestions", **_operation("suggestions", schemas.SuggestedTags, 413))
def suggest_tags(request: KeyedRequest, sent: schemas.TagBox) -> schemas.SuggestedTags:
    """Tags for a member's tag box, recorded as shown, once. Show all of them, in order, and to
    that member alone. Send those that they accept as applications with `suggested`."""
    return tag_box.suggest(request.auth, sent)


@api.get("/search", **_operation("read", schemas.Found))
def search_by_fields(request: KeyedRequest, wanted: Query[schemas.SearchWanted]) -> schemas.Found:
    """Items by a tag in any of the four fields. Send the search as an event to have it counted."""
    return searching.search(request.auth, wanted)


@api.get("/similar", **_operation("read", schemas.Matches, 404))
def similar_items(request: KeyedRequest, wanted: Query[schemas.SimilarWanted]) -> schemas.Matches:
    """The items whose tags are most like this one's, with fields or without."""
    return searching.similar(request.auth, wanted)


@api.get("/studies", **_operation("read", schemas.Studies))
def list_studies(request: KeyedRequest) -> dict[str, Any]:
    """The studies on this data set that the key's maker can see."""
    return {"studies": list(_studies(request.auth))}


@api.get("/studies/{int:study}/applications", **_operation("read", schemas.Published, 404))
def get_published_applications(
    request: KeyedRequest, study: int, wanted: Query[schemas.PageWanted]
) -> dict[str, Any]:
    """Empty unless the study is published. When `revision`, `published_at` or `total` changes,
    fetch every page again and drop what is no longer listed: someone may have withdrawn."""
    found = _studies(request.auth).filter(pk=study).first()
    if found is None:
        raise HttpError(404, "This key has no such study. Choose one from /studies.")
    shelf = Shelf(found.dataset)
    rows = published_applications(found).order_by("pk")
    rows = rows.exclude(key__in=shelf.rulings.barred).exclude(item__in=shelf.rulings.items)
    later = rows.filter(pk__gt=wanted.after).values("pk", "member", "item", "tag", "field", "time")
    page = list(later[: wanted.limit + 1])
    for row, tag in zip(page, shelf.as_kept([row["tag"] for row in page]), strict=True):
        row["tag"] = tag
    # A member's id leads to a person who took part.
    withheld = {} if sees_addresses(keys.as_maker(request.auth)) else {"member": None}
    return {
        "study": found,
        "total": rows.count(),
        "applications": [{**row, **withheld} for row in page[: wanted.limit]],
        "next": page[-2]["pk"] if len(page) > wanted.limit else None,
    }


def _studies(key: Key) -> QuerySet[Study]:
    return visible(keys.as_maker(key), Study).filter(dataset=key.dataset_id)


# Without ninja's last pattern, a home page that only raises an error.
urlpatterns = [path("api/v1/", include(api.urls[0][:-1]))]
