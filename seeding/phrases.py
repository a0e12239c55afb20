"""Text made fit to show or to store."""

import re
from collections.abc import Iterable

# Control characters, line separators, and the marks that reverse the text after them.
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """For where a line break or an escape code would act: terminals, labels, headers, LaTeX."""
    return _UNSHOWABLE.sub(" ", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def storable(text: str) -> str:
    """Without what PostgreSQL refuses: a NUL, and half a surrogate pair."""
    return re.sub(r"[\0\ud800-\udfff]", "", text)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """As in "a, b and c"; blank for none."""
    words = list(names)
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
