"""An item's tag cloud, with its thumbs and the visitor's own part in it."""

import zlib
from collections import Counter
from dataclasses import dataclass
from math import log

from experiment.community.browsing import Shelf, ShownTag
from experiment.community.models import Site, TrialTag, Vote
from experiment.community.trials.placing import cloud_places
from experiment.statements import fetch

SIZES = 5  # in the stylesheet
_VOTES = f"""
    SELECT member, key, value FROM {Vote._meta.db_table} WHERE dataset_id = %s AND item = %s
    ORDER BY time, id
"""


@dataclass
class CloudTag:
    tag: ShownTag
    size: int
    ups: int = 0
    downs: int = 0
    own_thumb: int = 0

    @property
    def anchor(self) -> str:
        return anchor(self.tag.key)


def anchor(key: str) -> str:
    return f"tag-{zlib.crc32(key.encode()):x}"


def sized(tags: list[ShownTag]) -> list[CloudTag]:
    """In alphabetical order, sized by the logarithm of their applications."""
    logs = {tag.key: log(tag.count) for tag in tags if tag.count}
    least = min(logs.values(), default=0)
    # Where counts differ little, so should sizes.
    spread = max(max(logs.values(), default=0) - least, log(SIZES))
    return [
        CloudTag(tag, round((SIZES - 1) * (logs.get(tag.key, least) - least) / spread))
        for tag in sorted(tags, key=lambda tag: tag.key)
    ]


def with_thumbs(shelf: Shelf, item: str, member: str, tags: list[ShownTag]) -> list[CloudTag]:
    rows, kept = fetch(_VOTES, shelf.dataset_id, item), shelf.rulings.kept
    # Of someone's thumbs on tags since merged, the latest stands.
    latest = {(who, kept(key)): value for who, key, value in rows if who not in shelf.blocked}
    thumbs = Counter((key, value) for (_, key), value in latest.items())
    own = {key: value for (voter, key), value in latest.items() if member and voter == member}
    cloud = sized(tags)
    for one in cloud:
        key = one.tag.key
        one.ups, one.downs, one.own_thumb = thumbs[key, 1], thumbs[key, -1], own.get(key, 0)
    return cloud


def is_seed_tag(shelf: Shelf, key: str) -> bool:
    """A trial may show a tag that nobody has applied yet, and its link must lead somewhere."""
    tags = TrialTag.objects.filter(trial__dataset=shelf.dataset_id, key=key)
    return key not in shelf.rulings.gone and tags.exists()


def seeded(shelf: Shelf, site: Site, item: str, member: str, keys: list[str]) -> list[ShownTag]:
    """The places that a trial takes in a cloud that shows these keys."""
    from seeding.folksonomy import tag_key

    places = (ShownTag(tag_key(t), t, 0, True) for t in cloud_places(site, item, member, keys))
    return [tag for tag in places if tag.key not in shelf.rulings.gone]
