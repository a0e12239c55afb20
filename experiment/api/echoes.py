"""Recognising echoes: a study's published applications, sent back by a site that fetched them."""

import re
from collections.abc import Sequence
from datetime import timedelta

from experiment.api.schemas import NewApplication
from experiment.community.models import Application
from experiment.community.rulings import rulings_of
from experiment.studies.models import Study
from seeding.folksonomy import tag_key

_GUEST = re.compile("guest-[0-9a-f]{16}")
_ANY_TIME_ZONE = timedelta(days=1)
_ROUNDING = timedelta(seconds=1)


def without_echoes(dataset: int, sent: Sequence[NewApplication]) -> list[NewApplication]:
    """A stored copy would count twice, and no withdrawal could reach it."""
    kept = rulings_of(dataset).kept
    studies = Study.objects.filter(dataset=dataset).exclude(published_at=None)
    published_at = [
        (at, {kept(tag_key(tag)) for tag in study.seed_tags.values_list("tag", flat=True)})
        for study in studies
        if (at := study.published_at)
    ]
    rows = Application.objects.filter(
        dataset=dataset, source=Application.Source.STUDY, item__in={one.item for one in sent}
    )
    published = {
        (member, item, kept(key)): time
        for member, item, key, time in rows.values_list("member", "item", "key", "time")
    }

    def is_echo(one: NewApplication) -> bool:
        key, time = kept(tag_key(one.tag)), one.time
        # These two signs outlast a withdrawal, and the second holds under any member's name.
        if _GUEST.fullmatch(one.member):
            return True
        if time and any(abs(time - at) < _ROUNDING and key in keys for at, keys in published_at):
            return True
        since = published.get((one.member, one.item, key))
        return since is not None and (time is None or time > since - _ANY_TIME_ZONE)

    return [one for one in sent if not is_echo(one)]
