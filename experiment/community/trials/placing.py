"""What the site's pages ask of the trials: one query each, and none while no trial runs."""

import zlib
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef

from experiment.community.models import Site, Trial, TrialPair
from experiment.community.trials import offers

QUESTIONS = 3


def running() -> dict[str, Exists]:
    """Annotations for the query that finds a site, which tell `may_run` all that it needs."""
    trials = Trial.objects.filter(dataset=OuterRef("pk"), stopped_at=None)
    return {f"runs_{way}": Exists(trials.filter(way=way)) for way in Trial.Way.values}


def may_run(site: Site, way: str) -> bool:
    return getattr(site, f"runs_{way}", True)


def cloud_places(site: Site, item_id: str, visitor: str, cloud_keys: Collection[str]) -> list[str]:
    """Seed tags for a cloud that shows `cloud_keys` of its own. Even a small one has a place."""
    if not may_run(site, Trial.Way.CLOUD):
        return []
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
