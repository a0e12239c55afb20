"""The item page's four-field form: reading it, saving it, and what it shows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import QueryDict
from django.utils.text import Truncator

from experiment.catalogue.models import Item
from experiment.community import activity, tagging
from experiment.community.browsing import ShownTag
from experiment.community.fields.boxes import FieldBoxes
from experiment.community.models import Application, Field, FieldSetup, Member, Showing
from experiment.community.suggestions.tag_box import TagBox
from experiment.community.tag_rules import MOST_TAGS
from experiment.community.visits import Visit
from seeding.errors import InputError

LISTED = 12  # of the community's tags in each field
_COMMAS = re.compile("[,\u060c\u3001\uff0c]")  # also Arabic, ideographic and full-width


@dataclass(frozen=True)
class Entry:
    field: str
    tag: str
    ticked: bool


def split_tags(text: str) -> list[str]:
    return [tag for tag in _COMMAS.split(text) if tag.strip()]


def entries(posted: QueryDict) -> list[Entry]:
    """What is ticked or typed. A tag that is in two fields stays in the first."""
    from seeding.folksonomy import tag_key

    found: dict[str, Entry] = {}
    for field in Field.values:
        typed = split_tags(str(posted.get(field, "")))
        for ticked, tags in ((True, posted.getlist(f"{field}-ticked")), (False, typed)):
            for tag in tags:
                found.setdefault(tag_key(tag), Entry(field, tag.strip(), ticked))
    return [entry for key, entry in found.items() if key]


def save(member: Member, item: str, posted: QueryDict) -> None:
    """All of them or none."""
    if not 0 < len(found := entries(posted)) <= MOST_TAGS:
        raise InputError(f"Give 1 to {MOST_TAGS} tags, in any of the fields.")
    with transaction.atomic():
        for entry in found:
            source = Application.Source.SUGGESTED if entry.ticked else Application.Source.SITE
            try:
                tagging.add_tag(member, item, entry.tag, source, field=entry.field)
            except InputError as error:
                tag = Truncator(entry.tag).chars(30)
                raise InputError(f"“{tag}”: {error} Nothing was saved.") from error


def boxes(
    visit: Visit, setup: FieldSetup, item: Item, fields: Sequence[str] = tuple(Field.values)
) -> list[dict[str, Any]]:
    """Each field as it was posted, with suggestions that follow from all of them."""
    from seeding.folksonomy import tag_key

    posted = visit.request.POST
    found = entries(posted)[:MOST_TAGS]
    box = TagBox(visit.shelf, visit.member_id, item.external_id, [tag_key(e.tag) for e in found])
    # The record is also the proof that a tag was suggested.
    seen = setup.only_suggested or activity.from_a_person(visit.request)
    channel = Showing.Channel.SITE if seen else None
    offers = FieldBoxes(box, setup, item.title).suggest(fields, channel=channel)
    return [
        {
            "field": field,
            "label": setup.labels[field],
            "typed": posted.get(field, ""),
            "ticked": [one.tag for one in found if one.ticked and one.field == field],
            "offers": offers[field],
        }
        for field in fields
    ]


def by_field(visit: Visit, setup: FieldSetup, item: str, own: list[ShownTag]) -> dict[str, Any]:
    """The community's tags, the most applied first, and the member's, which may have no field."""
    shelf = visit.shelf
    placed = shelf.applications.filter(item=item).exclude(field="").order_by("id")
    rulings, typed = shelf.rulings, placed.values_list("field", "key", "member")
    shown = ((f, rulings.kept(key), who) for f, key, who in typed if key not in rulings.barred)
    rows = list(dict.fromkeys(shown))
    counts = {f: Counter(key for field, key, _ in rows if field == f) for f in Field.values}
    top = [(f, pair) for f in Field.values for pair in counts[f].most_common(LISTED)]
    spelt = list(zip(top, shelf.spelt(pair for _, pair in top), strict=True))
    mine = {key: field for field, key, member in rows if member == visit.member_id}
    return {
        "labels": setup.labels,
        "only_suggested": setup.only_suggested,
        "community": [
            (label, [tag for (f, _), tag in spelt if f == field])
            for field, label in setup.labels.items()
            if counts[field]
        ],
        "own": [
            (field, label, tags)
            for field, label in (setup.labels | {"": "No field"}).items()
            if (tags := [tag for tag in own if mine.get(tag.key, "") == field])
        ],
    }
