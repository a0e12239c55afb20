"""Rare tags that are one slip of the finger away from a tag in wider use."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from seeding.gardening.vocabulary import Lead, Vocabulary
from seeding.gardening.word_forms import american, joined
from seeding.phrases import counted

SHORTEST, LONGEST = 5, 30  # letters in the right word; shorter words have too many neighbours
WIDELY = 4  # users of a word, in any tag, which make it the community's own
_VOWELS = set("aeiouy")


def misspellings(vocabulary: Vocabulary, taken: set[int]) -> list[Lead]:
    """Of the tags not `taken` by another merge."""
    users: Counter[str] = Counter()
    kept: dict[str, int] = {}
    for tag in vocabulary.by_rank():
        kept.setdefault(joined(vocabulary.words[tag]), tag)
        users.update(dict.fromkeys(vocabulary.words[tag], int(vocabulary.users[tag])))
    named = set(chain.from_iterable(vocabulary.names))
    neighbours = defaultdict(list)
    for word in users:
        if word.isascii() and word.isalpha() and SHORTEST <= len(word) <= LONGEST:
            for shortened in _shortened(word):
                neighbours[shortened].append(word)

    def corrections(tag: int) -> Iterator[tuple[int, str, str]]:
        words = vocabulary.words[tag]
        for place, word in enumerate(words):
            if users[word] >= WIDELY or len(word) > LONGEST or word in named:
                continue
            near = {right for form in _shortened(word) for right in neighbours.get(form, ())}
            for right in sorted(near - {word}):
                into = kept.get(joined([*words[:place], right, *words[place + 1 :]]), tag)
                if vocabulary.rank[into] < vocabulary.rank[tag]:
                    yield into, word, right

    leads = []
    for tag in set(range(len(vocabulary.words))) - taken:
        found = [
            lead
            for into, word, right in corrections(tag)
            if (lead := _judged(vocabulary, tag, into, word, right, users[right], right in named))
        ]
        # With two right spellings, there is no telling which was meant.
        if len(found) == 1:
            leads += found
    return leads


def _shortened(word: str) -> set[str]:
    """Two words one slip apart share one of these, so no two words need be compared."""
    return {word, *(word[:place] + word[place + 1 :] for place in range(len(word)))}


def _judged(
    vocabulary: Vocabulary, tag: int, into: int, word: str, right: str, users: int, named: bool
) -> Lead | None:
    lexicon, habitual = vocabulary.lexicon, _is_habitual_slip(word, right)
    if habitual is None or (lexicon and (lexicon.knows(word) or lexicon.knows(american(word)))):
        return None
    in_dictionary = bool(lexicon and lexicon.knows(right))
    if not (in_dictionary or named or users >= WIDELY):
        return None
    in_phrase = len(vocabulary.words[tag]) > 1
    beside = vocabulary.share_an_item(tag, into)
    signs = habitual + in_phrase + beside + in_dictionary + (len(right) >= 8)
    # With no dictionary, the rare word may be a real one.
    if signs < (2 if lexicon else 3):
        return None
    unit = "member" if vocabulary.corpus.folksonomy.members else "application"
    reason = (
        f"“{word}” is {'not in WordNet, and ' if lexicon else ''}one slip away from “{right}”. "
        f"{vocabulary.quoted(into)} has {counted(int(vocabulary.users[into]), unit)}, "
        f"and this tag {vocabulary.users[tag]}."
    )
    return Lead(tag, into, signs / 5, reason)


def _is_habitual_slip(word: str, right: str) -> bool | None:
    """True for swapped or doubled letters and for vowels; None if it is no slip at all.

    Another first or last letter usually makes another word, or the word in another language.
    """
    start = _common_start(word, right)
    end = _common_start(word[start:][::-1], right[start:][::-1])
    typed, meant = word[start : len(word) - end], right[start : len(right) - end]
    letters = typed + meant
    if start == 0 or not word.isalpha():
        return None
    if len(typed) == 2 and typed == meant[::-1]:
        return True
    if max(len(typed), len(meant)) > 1:
        return None
    if letters == word[start - 1]:
        return True
    if end == 0 or set(letters) in ({"c", "k"}, {"c", "z"}):
        return None
    return set(letters) <= _VOWELS


def _common_start(first: str, second: str) -> int:
    same = [one == other for one, other in zip(first, second, strict=False)]
    return [*same, False].index(False)
