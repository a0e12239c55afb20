"""A study's answers as arrays, one arm at a time, small enough for millions of pages."""

import json
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from experiment.studies.models import Condition, Task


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
    by_page, item, ticked = array("i"), array("i"), array("b")
    tasks = Task.objects.filter(participant__in=counted, answered_at__isnull=False)
    # As text, since Django's parsing of each cell would take most of the time.
    lists = [Cast(name, TextField()) for name in ("shown", "chosen", "unseen")]
    rows = tasks.order_by("participant", "position").values_list(
        "participant", "tag", "replaces", *lists
    )
    for person, tag, replaces, *cells in rows.iterator(5000):
        if person in arrival:
            shown, chosen, unseen = json.loads(f"[{','.join(cells)}]")
            by_page.extend((arrival[person], tags[tag], bool(replaces), len(shown), len(unseen)))
            item.extend([items[one] for one in shown])
            ticked.extend([one in chosen for one in shown])

    arrived, tag_code, replaced, sizes, unseen = np.array(by_page).reshape(-1, 5).T
    answered, group = np.unique(arrived, return_inverse=True)
    pages = pd.DataFrame(
        {
            "group": group.astype(np.int32),
            "tag": _named(tag_code, list(tags)),
            "replaced": replaced.astype(bool),
            "unseen": unseen,
        }
    )
    page = np.repeat(np.arange(len(pages)), sizes)
    tiles = pages[["group", "tag", "replaced"]].take(page).reset_index(drop=True)
    tiles["item"] = _named(np.array(item), list(items))
    tiles["place"] = (np.arange(len(page)) - (sizes.cumsum() - sizes)[page] + 1).astype(np.int16)
    tiles["ticked"] = np.array(ticked, dtype=bool)
    return Answers(people.take(answered).reset_index(drop=True), pages, tiles)


def _named(codes: Any, names: list[str]) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
