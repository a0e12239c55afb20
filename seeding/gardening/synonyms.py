"""Different words for one thing, on which at least two kinds of evidence must agree.

Opposites and siblings keep the same company, and a text encoder puts them close together too. So
those two suffice only for single words that the encoder can hardly tell apart.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np

from seeding.gardening.rewording import Rewording, core_of, marks_of
from seeding.gardening.vocabulary import Lead, Vocabulary
from seeding.gardening.word_forms import joined
from seeding.matrices import blocks
from seeding.relevance.meaning import VOCABULARY

WORDNET, ENCODER = "WordNet", "the text encoder"
ENOUGH_ITEMS = 3  # of each tag, for their company to count
DIFFERENT, ALIKE = 0.4, 0.7  # likeness of company
NEVER = 2.0
# For each way of finding a pair, the least cosine if their company is alike, and if it is not
# known to be. The first stands for any cosine where there is no encoder.
_LEAST_COSINES: dict[str, tuple[float, float]] = {
    Rewording.SAME_WORDS: (0.5, 0.7),
    WORDNET: (0.55, 0.8),
    Rewording.ORDER: (0.9, 0.96),
    Rewording.ROOT: (0.82, 0.9),
    Rewording.SHORT_NAME: (0.85, NEVER),
    Rewording.INITIALS: (0.6, NEVER),
    ENCODER: (0.88, NEVER),
}
_SAFE_WITHOUT_ENCODER = (Rewording.SAME_WORDS, WORDNET)
_LARGEST_GROUP = 8  # of tags with one mark, which bounds the pairs
_NEGATIONS = ("un", "non", "anti", "in", "im", "ir", "il", "dis", "a", "post", "pre", "fe")

Pair = tuple[int, int]  # the more widely used first


def synonyms(vocabulary: Vocabulary, taken: set[int]) -> list[Lead]:
    """Among the most used tags that are not `taken` by another proposal."""
    tags = [tag for tag in vocabulary.by_rank() if tag not in taken][:VOCABULARY]
    cores = {tag: core_of(vocabulary.words[tag], vocabulary.corpus.noun) for tag in tags}
    found: dict[Pair, list[str]] = defaultdict(list)
    for way, pair in (*_sharing(vocabulary, cores), *_near(vocabulary, tags)):
        if way not in found[pair] and _may_be_one(vocabulary, way, pair, cores):
            found[pair].append(way)
    pairs = [pair for pair, ways in found.items() if ways]
    likenesses = vocabulary.company.likeness(pairs)
    leads = [
        lead
        for pair, likeness in zip(pairs, likenesses, strict=True)
        if (lead := _judged(vocabulary, pair, found[pair], likeness))
    ]
    # A synonym of a synonym may be none, so a tag that goes takes no other with it.
    chosen: dict[int, Lead] = {}
    for lead in sorted(leads, key=lambda lead: (vocabulary.rank[lead.tag], -lead.strength)):
        if lead.into not in chosen:
            chosen.setdefault(lead.tag, lead)
    return list(chosen.values())


def _sharing(vocabulary: Vocabulary, cores: dict[int, list[str]]) -> Iterator[tuple[str, Pair]]:
    groups: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
    for tag, core in cores.items():
        is_person = tuple(vocabulary.words[tag]) in vocabulary.people
        for mark in (*marks_of(core, is_person), *_senses(vocabulary, tag)):
            groups[mark].append(tag)
    for (way, _), group in groups.items():
        if way == Rewording.SHORT_NAME and len(group) > 2:
            continue  # Ingmar or Ingrid?
        for pair in combinations(group[:_LARGEST_GROUP], 2):
            yield way, pair


def _senses(vocabulary: Vocabulary, tag: int) -> Iterator[tuple[str, Hashable]]:
    """The tag's commonest sense or, for two words that have none, that of either word."""
    lexicon, words = vocabulary.lexicon, vocabulary.words[tag]
    if lexicon and (senses := lexicon.senses(" ".join(words))):
        yield WORDNET, senses[0].synset
    elif lexicon and len(words) == 2:
        for place, word in enumerate(words):
            for sense in lexicon.senses(word)[:1]:
                yield WORDNET, (place, sense.synset, words[1 - place])


def _near(vocabulary: Vocabulary, tags: list[int]) -> Iterator[tuple[str, Pair]]:
    if not (meanings := vocabulary.meanings):
        return
    tags = [
        tag
        for tag in tags
        if tag in meanings.rows
        and vocabulary.items[tag] >= ENOUGH_ITEMS
        and " ".join(vocabulary.words[tag]).isalpha()
    ]
    vectors = meanings.vectors[[meanings.rows[tag] for tag in tags]]
    for part in blocks(len(tags), len(tags)):
        # Each tag's nearest among those more widely used.
        cosines = np.tril(vectors[part] @ vectors.T, part.start - 1)
        for row in np.flatnonzero(cosines.max(axis=1) >= _LEAST_COSINES[ENCODER][0]):
            yield ENCODER, (tags[cosines[row].argmax()], tags[part.start + row])


def _may_be_one(vocabulary: Vocabulary, way: str, pair: Pair, cores: dict[int, list[str]]) -> bool:
    short, long = sorted((vocabulary.words[tag] for tag in pair), key=lambda w: len(joined(w)))
    first, second = (cores[tag] for tag in pair)
    if first == second:
        # A singular and its plural have been judged as variants, and found to differ.
        differ_in_number = len(short) == len(long) and short[0][:2] == long[0][:2]
        return way == Rewording.SAME_WORDS and not (
            differ_in_number and short[-1][0] == long[-1][0]
        )
    if way in (Rewording.INITIALS, Rewording.SHORT_NAME):
        return min(len(first), len(second)) == 1
    if any(prefix + joined(short) == joined(long) for prefix in _NEGATIONS):
        return False
    lexicon = vocabulary.lexicon
    return not (lexicon and any(set(lexicon.antonyms(word)) & set(long) for word in short))


def _judged(vocabulary: Vocabulary, pair: Pair, ways: list[str], likeness: float) -> Lead | None:
    into, tag = pair
    if min(vocabulary.items[into], vocabulary.items[tag]) < ENOUGH_ITEMS:
        likeness = np.nan
    if likeness < DIFFERENT:
        return None
    alike = likeness >= ALIKE
    if not alike and _needs_company(vocabulary, pair, ways):
        return None
    cosine = vocabulary.meanings.cosine(*pair) if vocabulary.meanings else None
    if cosine is None:
        ways = [way for way in ways if alike and way in _SAFE_WITHOUT_ENCODER]
    else:
        ways = [way for way in ways if cosine >= _LEAST_COSINES[way][0 if alike else 1]]
    if not ways:
        return None
    agreed = [f"their wording ({way})" for way in ways if isinstance(way, Rewording)][:1]
    agreed += [WORDNET] * (WORDNET in ways) + [ENCODER] * (cosine is not None)
    agreed += ["the company they keep"] if alike else []
    reason = f"It means the same as {vocabulary.quoted(into)}, by {_listed(agreed)}."
    return Lead(tag, into, (len(agreed) + (cosine or 0)) / 5, reason)


def _needs_company(vocabulary: Vocabulary, pair: Pair, ways: list[str]) -> bool:
    """A word is often more than a phrase that holds it: `rock` and `the rock`, `vietnam war`."""
    few, many = sorted((vocabulary.words[tag] for tag in pair), key=len)
    if Rewording.SAME_WORDS in ways:
        return len(few) == 1 and many[0] == "the"
    return set(few) < set(many)


def _listed(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}"
