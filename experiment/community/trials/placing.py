"""Which seed tags the running trials place on an item's page, as questions or in its cloud."""

import zlib
from collections.abc import Collection, Iterable

from experiment.community.models import Site, Trial, TrialPair
from experiment.community.trials import offers
from experiment.statements import fetch

QUESTIONS = 3
_RUNNING = f"SELECT way FROM {Trial._meta.db_table} WHERE dataset_id = %s AND stopped_at IS NULL"


def running_ways(dataset_id: int) -> set[str]:
    """A page asks this first, so as to ask nothing more while no trial runs."""
    return {way for (way,) in fetch(_RUNNING, dataset_id)}


def cloud_places(site: Site, item_id: str, visitor: str, cloud_keys: Collection[str]) -> list[str]:
    """Seed tags for a cloud that shows `cloud_keys` of its own. Even a small one has a place."""
    pairs = offers.on_item(site.pk, Trial.Way.CLOUD, item_id)
    if not (absent := _shuffled((p for p in pairs if p.tag.key not in cloud_keys), visitor)):
        return []
    places = max(len(cloud_keys) * absent[0].tag.trial.cloud_percent // 100, 1)
    return [pair.tag.tag for pair in absent[:places]]


def questions(site: Site, item_id: str, member: str) -> list[TrialPair]:
    pairs = offers.new_to(offers.on_item(site.pk, Trial.Way.PROMPT, item_id), site.pk, member)
    return _shuffled(pairs, member)[:QUESTIONS]


def _shuffled(pairs: Iterable[TrialPair], visitor: str) -> list[TrialPair]:
    """Alike on every reload, yet no tag always comes first."""
    return sorted(pairs, key=lambda p: zlib.crc32(f"{p.tag.key}:{p.item}:{visitor}".encode()))
