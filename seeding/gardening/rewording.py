"""Marks that two tags share when their words alone suggest one meaning."""

import re
from collections.abc import Hashable, Iterator
from enum import StrEnum

from seeding.gardening.word_forms import american, singulars

_FILLERS = {"a", "an", "the", "and", "of"}
# What every item is, so that saying it adds nothing.
_MEDIA = {"movie": {"movie", "film"}, "artist": {"music"}, "photo": {"photo"}}
# With these, order is meaning: `woman disguised as man`.
_DIRECTED = {"as", "than", "to", "for", "on", "in", "from", "by", "not", "no", "over", "but"}
# Not `-ist` or `-er`, since a journalist is not journalism.
_ENDING = re.compile(r"(?<=\w{4})(ical|ic|al|ous|ism|ish|ing|ed|ce|(?<=n)t|e|y|ion|ia)$")
_NUMERAL = re.compile(r"\d+|[ivx]+")
_DECADE = re.compile(r"^(?:19(?=[3-9])|20(?=[01]))(\d0s)$")


class Rewording(StrEnum):
    SAME_WORDS = "the same main words"
    ORDER = "the same words in another order"
    ROOT = "the same root"
    INITIALS = "initials"
    SHORT_NAME = "the last word of a name"


def core_of(words: list[str], noun: str) -> list[str]:
    """The words that carry the meaning, in the singular."""
    core = [_DECADE.sub(r"\1", (singulars(word) or [word])[0]) for word in map(american, words)]
    # A last `a` is a letter, as in `vitamin a`.
    core = [word for word in core[:-1] if word not in _FILLERS] + core[-1:]
    return core[:-1] if len(core) > 1 and core[-1] in _MEDIA.get(noun, ()) else core


def marks_of(core: list[str], is_name: bool) -> Iterator[tuple[Rewording, Hashable]]:
    yield Rewording.SAME_WORDS, tuple(core)
    if not _DIRECTED & set(core):
        yield Rewording.ORDER, tuple(sorted(core))
    yield Rewording.ROOT, tuple(_ENDING.sub("", word) for word in core)
    if len(core) == 1 or is_name:
        yield Rewording.SHORT_NAME, core[-1]
    initials = (word if _NUMERAL.fullmatch(word) else word[0] for word in core)
    yield Rewording.INITIALS, core[0] if len(core) == 1 else "".join(initials)
