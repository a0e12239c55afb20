"""A study's answers as arrays, one arm at a time, small enough for millions of pages."""

import json
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from experiment.studies.models import Condition, Task

_PAGES_AT_ONCE = 200  # few, so that their lists are gone before the garbage collector looks


@dataclass(frozen=True)
class Answers:
    """`group` is a row of `people`, who are those who answered a page, in order of arrival."""

    people: pd.DataFrame  # id, participant, finished, has_history
    pages: pd.DataFrame  # group, tag, replaced, unseen
    tiles: pd.DataFrame  # group, tag, item, place, replaced, ticked

    @property
    def applications(self) -> pd.DataFrame:
        return self.tiles.loc[self.tiles["ticked"], ["group", "tag", "item"]]


def read_answers(arm: Condition, finished_only: bool) -> Answers:
    counted = arm.participants.filter(exclusion="", started_at__isnull=False)
    if finished_only:
        counted = counted.filter(finished_at__isnull=False)
    # People first: whoever has finished by now has all their pages in the next query.
    fields: list[Any] = ["pk", "number", Q(finished_at__isnull=False), "has_history"]
    people = pd.DataFrame(
        list(counted.order_by("started_at", "number").values_list(*fields)),
        columns=["id", "participant", "finished", "has_history"],
    ).astype({"finished": bool, "has_history": bool})
    arrival = {pk: place for place, pk in enumerate(people["id"].tolist())}

    tags: dict[str, int] = defaultdict(count().__next__)
    items: dict[str, int] = defaultdict(count().__next__)
    arrived, tag_code, tile_count, unseen, item = (array("i") for _ in range(5))
    replaced, ticked = bytearray(), bytearray()
    tasks = Task.objects.filter(participant__in=counted, answered_at__isnull=False)
    # As text, since Django's parsing of each cell would take most of the time.
    lists = [Cast(name, TextField()) for name in ("shown", "chosen", "unseen")]
    rows = tasks.order_by("participant", "position").values_list(
        "participant", "tag", "replaces", *lists
    )
    wanted = (row for row in rows.iterator(_PAGES_AT_ONCE) if row[0] in arrival)
    while batch := list(islice(wanted, _PAGES_AT_ONCE)):
        person, tag, replaces, *cells = zip(*batch, strict=True)
        shown, chosen, marked = (json.loads(f"[{','.join(column)}]") for column in cells)
        arrived.extend(map(arrival.__getitem__, person))
        tag_code.extend(map(tags.__getitem__, tag))
        replaced.extend(map(bool, replaces))
        tile_count.extend(map(len, shown))
        unseen.extend(map(len, marked))
        item.extend(map(items.__getitem__, chain.from_iterable(shown)))
        ticked.extend([one in own for page, own in zip(shown, chosen, strict=True) for one in page])

    answered, group = np.unique(arrived, return_inverse=True)
    pages = pd.DataFrame(
        {
            "group": group.astype(np.int32),
            "tag": _named(np.array(tag_code), list(tags)),
            "replaced": np.frombuffer(replaced, bool),
            "unseen": np.array(unseen),
        }
    )
    sizes = np.array(tile_count)
    page = np.repeat(np.arange(len(pages)), sizes)
    tiles = pages[["group", "tag", "replaced"]].take(page).reset_index(drop=True)
    tiles["item"] = _named(np.array(item), list(items))
    tiles["place"] = (np.arange(len(page)) - (sizes.cumsum() - sizes)[page] + 1).astype(np.int16)
    tiles["ticked"] = np.frombuffer(ticked, bool)
    return Answers(people.take(answered).reset_index(drop=True), pages, tiles)


def _named(codes: Any, names: list[str]) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
