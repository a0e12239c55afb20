"""Finding the titles or tags that contain what a visitor typed."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

# Only these combining marks: in scripts such as Devanagari and kana, a mark makes another letter.
_ACCENTS = dict.fromkeys(range(0x300, 0x370), "") | {
    ord(letter): plain for letter, plain in zip("øłđ\u0131", "oldi", strict=True)
}
_WORDS_COMPARED = 3  # to find the rarest, as each takes a pass over all texts


def unaccented(text: str) -> str:
    """Lower-case text in the form that searches match."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_ACCENTS))


class Texts(dict[str, str]):
    """Texts by name, which must not change. Joined into one string, they are quick to search."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        super().__init__(texts)
        self._names, self._joined = list(texts), "\n".join(texts.values())
        self._starts = list(accumulate((len(text) + 1 for text in texts.values()), initial=0))

    def containing(self, words: Sequence[str]) -> Iterator[str]:
        """The names of those that contain every word, in their own order."""
        longest = sorted(filter(None, words), key=len)[-_WORDS_COMPARED:]
        if not longest:
            yield from self
            return
        rarest = min(longest, key=self._joined.count) if len(longest) > 1 else longest[0]
        start = 0
        while (found := self._joined.find(rarest, start)) >= 0:
            place = bisect_right(self._starts, found) - 1
            name, start = self._names[place], self._starts[place + 1]
            if all(word in self[name] for word in words):
                yield name
