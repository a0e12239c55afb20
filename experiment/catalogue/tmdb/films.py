"""Finding an item's film on TMDB, and being sure that it is the same film."""

import re
from textwrap import shorten
from typing import Any

from experiment.catalogue.models import Item
from experiment.catalogue.tmdb.client import Client
from seeding.phrases import storable
from seeding.readers.roles.titles import TMDB_POSTERS, same_film

Film = dict[str, Any]


def look_up(client: Client, item: Item) -> tuple[Item.Lookup, Film]:
    """The film is empty unless it is the item's."""
    # A spreadsheet may have written 862 as 862.0.
    linked = re.fullmatch(r"([0-9]{1,9})(?:\.0)?", item.tmdb)
    film = client.movie(int(linked[1])) if linked else {}
    if film and _is_same(item, film):
        return Item.Lookup.FOUND, film
    found = client.find(item.imdb) if item.imdb else {}
    if movies := found.get("movie_results"):
        film = client.movie(int(movies[0]["id"]))
        if film and _is_same(item, film):
            return (Item.Lookup.FOUND_BY_IMDB if linked else Item.Lookup.FOUND), film
    if film:
        return Item.Lookup.MISMATCH, {}
    television = found.get("tv_results") or found.get("tv_episode_results")
    return (Item.Lookup.TELEVISION if television else Item.Lookup.UNKNOWN), {}


def _is_same(item: Item, film: Film) -> bool:
    titles = [title for name in ("title", "original_title") if (title := film.get(name))]
    dated = re.match(r"[0-9]{4}", film.get("release_date") or "")
    year = dated[0] if dated else ""
    if not item.imdb or not film.get("imdb_id"):
        return any(same_film(item.title, item.year, title, year) for title in titles)
    # A translated title or a late release is common. Both at once mean a wrong IMDb id.
    named = any(same_film(item.title, "", title, "") for title in titles)
    return film["imdb_id"] == f"tt{item.imdb}" and (named or same_film("", item.year, "", year))


def details_of(film: Film) -> dict[str, str]:
    """By field of Item. Any part of TMDB's answer may be null."""
    from experiment.catalogue.tiles import SYNOPSIS_LENGTH, line_of_names

    def line(people: list[dict[str, Any]]) -> str:
        names = dict.fromkeys(person["name"] for person in people if person.get("name"))
        return line_of_names(list(names))

    credits = film.get("credits") or {}
    poster = film.get("poster_path") or ""
    details = {
        "poster": TMDB_POSTERS + poster if re.fullmatch(r"/[\w.-]+", poster) else "",
        "synopsis": shorten(film.get("overview") or "", SYNOPSIS_LENGTH, placeholder="…"),
        "actors": line(sorted(credits.get("cast") or [], key=lambda one: one.get("order") or 0)),
        "directors": line(
            [one for one in credits.get("crew") or [] if one.get("job") == "Director"]
        ),
    }
    return {name: storable(text) for name, text in details.items() if text}
