"""The part of a data set's page that shows how complete its tiles are."""

from functools import lru_cache
from typing import Any

from django import template
from django.db.models import Count, Q
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from experiment.catalogue.models import Dataset, Item, TmdbKey
from experiment.catalogue.tmdb import client, filling, keeping
from seeding.readers.roles.titles import TMDB_POSTERS

EXAMPLES = 3
WRITTEN = ("question", "article", "paper", "post", "tweet")
CREDITS = ("actors", "directors")

register = template.Library()


@register.inclusion_tag("catalogue/tiles.html")
def tiles_of(dataset: Dataset) -> dict[str, Any]:
    dead = Q(poster__regex=keeping.DEAD_POSTER)
    counts = dataset.items.aggregate(
        tiles=Count("pk"),
        dead=Count("pk", filter=dead),
        **{f"with_{name}": Count("pk", filter=~Q(**{name: ""})) for name in keeping.DETAILS},
        **{lookup: Count("pk", filter=Q(lookup=lookup)) for lookup in Item.Lookup.values},
    )
    counts["with_poster"] -= counts["dead"]
    having = {name: counts[f"with_{name}"] for name in keeping.DETAILS}
    if dataset.noun != "movie":
        having = {name: n for name, n in having.items() if n or name not in CREDITS}
    examples = dataset.items.order_by("-popularity", "pk")[:EXAMPLES]
    return {
        "dataset": dataset,
        "counts": counts,
        # Rounded down, so that 100% means all.
        "shares": [(name, n, 100 * n // max(counts["tiles"], 1)) for name, n in having.items()],
        "examples": render_to_string(
            "catalogue/examples.html", {"items": examples, "study": {"noun": dataset.noun}}
        ),
        "lookups": [(one.label, counts[one]) for one in Item.Lookup if counts[one]],
        "linked": keeping.linked(dataset.pk).count(),
        "left": keeping.to_look_up(dataset.pk).count(),
        "expires_at": keeping.expires_at(dataset.pk),
        "key_held": TmdbKey.objects.filter(dataset=dataset).exists(),
        "switched_on": client.switched_on(),
        "job": filling.current_job(dataset),
    }


@register.filter
def is_written(noun: str) -> bool:
    return noun in WRITTEN


@register.filter
def uses_tmdb(item: Item) -> bool:
    return bool(item.before_tmdb) or item.poster.startswith(TMDB_POSTERS)


@register.filter
def use_tmdb(items: list[Item]) -> bool:
    return any(map(uses_tmdb, items))


_ON_A_TILE = ("cover", "name", "year", "genres", "synopsis", "directors", "actors")


@register.filter
def tile_face(item: Item, token: str = "") -> SafeString:
    """A participant's token lets their browser fetch an uploaded photo."""
    picture = f"{item.picture}?for={token}" if token and item.is_photo else item.picture
    details = tuple(getattr(item, field) for field in _ON_A_TILE)
    return _draw_face(details, picture, tuple(item.tags))


# A study shows the same few items over and over. The key is all that is drawn, so nothing is stale.
@lru_cache(maxsize=4096)
def _draw_face(details: tuple[str, ...], picture: str, tags: tuple[str, ...]) -> SafeString:
    item = dict(zip(_ON_A_TILE, details, strict=True), picture=picture, tags=tags)
    return render_to_string("participant/tile_face.html", {"item": item})
