"""Hashtags, in a post's text or in a column of their own. The `#` is no part of the tag."""

import re
import unicodedata
from functools import cache

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_BETWEEN = re.compile(r"[\s#\uff03]+")


def hashtags_in(text: str) -> list[str]:
    """In the order typed. As on Twitter, `#1`, `C#` and a link's `#fragment` are none."""
    found = _hashtag().findall(_ADDRESS.sub(" ", text))
    return [tag for tag in found if not tag.isdigit()]


def split_hashtags(entries: list[str], *, at_spaces: bool) -> list[str]:
    """An entry in a list may be several: `#rain #bike`, or with `at_spaces`, `rain bike`."""
    tags: list[str] = []
    for entry in entries:
        marked = entry.startswith(("#", "\uff03"))
        tags += _BETWEEN.split(entry) if marked else entry.split() if at_spaces else [entry]
    return [tag for tag in tags if tag]


@cache
def _hashtag() -> re.Pattern[str]:
    # `\w` lacks the marks and joiners within words of Hindi, Thai or Persian.
    marks = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"(?<![\w&])[#\uff03](\w[\w{marks}\u200c\u200d]*)")
