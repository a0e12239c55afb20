"""Tags that are one tag, written in several ways."""

from collections.abc import Iterator

from seeding.gardening.vocabulary import Lead, Vocabulary
from seeding.gardening.word_forms import american, joined, singulars, without_umlauts, words_of

# With this many items for both, the data can tell a singular from its plural.
ENOUGH_ITEMS = 5
# Their company's likeness: below the first they differ, and above the second they agree.
DIFFERENT, ALIKE = 0.3, 0.6


def variants(vocabulary: Vocabulary) -> list[Lead]:
    """Each is merged into the most widely used form."""
    kept: dict[str, int] = {}
    leads, forms = [], []
    for tag in vocabulary.by_rank():
        spellings = _spellings(vocabulary, tag)
        into = next((kept[spelling] for spelling in spellings if spelling in kept), tag)
        for spelling in spellings:
            kept.setdefault(spelling, into)
        if into == tag:
            forms.append(tag)
        elif not _splits_into_other_words(vocabulary, tag, into):
            leads.append(_respelled(vocabulary, tag, into))
    leads += _plurals(vocabulary, forms, kept)
    return _surest(leads)


def _spellings(vocabulary: Vocabulary, tag: int) -> list[str]:
    key, ways = vocabulary.corpus.folksonomy.keys[tag], [vocabulary.words[tag]]
    if (spelled_out := without_umlauts(key)) != key:
        ways.append(words_of(spelled_out))
    return [joined(form) for words in ways for form in (words, [american(w) for w in words])]


def _splits_into_other_words(vocabulary: Vocabulary, tag: int, into: int) -> bool:
    """Such as `a political` and `apolitical`."""
    few, many = sorted((vocabulary.words[tag], vocabulary.words[into]), key=len)
    return len(few) == 1 and len(many) == 2 and many[0] == "a" and len(many[1]) > 3


def _respelled(vocabulary: Vocabulary, tag: int, into: int) -> Lead:
    keys = vocabulary.corpus.folksonomy.keys
    if joined(vocabulary.words[tag]) != joined(vocabulary.words[into]) and keys[tag].isascii():
        strength, how = 0.9, "in British or American spelling"
    else:
        strength, how = 1.0, "in spaces or punctuation"
    letters = [{c for c in keys[t] if c.isalpha() and not c.isascii()} for t in (tag, into)]
    if letters[0] != letters[1]:
        strength, how = 0.95, "in accents"
    return Lead(tag, into, strength, f"It differs from {vocabulary.quoted(into)} only {how}.")


def _plurals(vocabulary: Vocabulary, forms: list[int], kept: dict[str, int]) -> Iterator[Lead]:
    pairs = []
    for plural in forms:
        found = (kept[form] for form in _singular_forms(vocabulary.words[plural]) if form in kept)
        if (singular := min(found, key=vocabulary.rank.__getitem__, default=plural)) != plural:
            pairs.append((singular, plural))
    for pair, likeness in zip(pairs, vocabulary.company.likeness(pairs), strict=True):
        into, tag = sorted(pair, key=vocabulary.rank.__getitem__)
        judged = min(vocabulary.items[list(pair)]) >= ENOUGH_ITEMS
        reason = f"It is the {'plural' if tag == pair[1] else 'singular'} of "
        reason += vocabulary.quoted(into)
        if judged and likeness >= ALIKE:
            yield Lead(tag, into, 0.85, f"{reason}, and the two keep the same company.")
        elif not (judged and likeness < DIFFERENT) and not _may_differ(vocabulary, *pair):
            yield Lead(tag, into, 0.7, f"{reason}.")


def _singular_forms(words: list[str]) -> Iterator[str]:
    for place in reversed(range(len(words))):
        for singular in singulars(words[place]):
            yield joined([american(w) for w in (*words[:place], singular, *words[place + 1 :])])


def _may_differ(vocabulary: Vocabulary, singular: int, plural: int) -> bool:
    """Whether the plural is a word of its own (`woods`), or the singular no noun (`short`)."""
    lexicon, words = vocabulary.lexicon, vocabulary.words[plural]
    text = " ".join(words)
    senses = lexicon.senses(" ".join(vocabulary.words[singular])) if lexicon else ()
    if not (lexicon and senses):
        # A short word may be an abbreviation, or of another language.
        return len(text) <= 6
    own = any(sense.lemma == text for sense in lexicon.common_senses(text))
    return own or senses[0].part in ("adj", "adv") or senses[0].category == "noun.location"


def _surest(leads: list[Lead]) -> list[Lead]:
    """One for each tag, the surest."""
    return list({lead.tag: lead for lead in sorted(leads, key=lambda x: x.strength)}.values())
