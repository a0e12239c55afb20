"""What the site and the API show for a search by fields, and as similar items."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from experiment.catalogue import values, wordnet
from experiment.catalogue.models import Dataset, Item
from experiment.community.browsing import Shelf
from experiment.community.tag_rules import LONGEST_TAG
from experiment.community.text_search import unaccented
from seeding.errors import InputError

if TYPE_CHECKING:
    from experiment.community.searching.index import Searchable

SIMILAR = 6


@dataclass(frozen=True)
class Word:
    key: str
    in_use: bool
    synonyms: list[str]


@dataclass(frozen=True)
class Result:
    item: Item
    jaccard: float
    # The keys that a search found it by, each with the fields that it is in there.
    tags: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Search:
    words: list[Word]
    results: list[Result]
    total: int
    widened: bool  # whether WordNet is installed


def search(shelf: Shelf, asked: Mapping[str, str], count: int, skip: int = 0) -> Search:
    """`asked` has a tag, or a blank, for any of the fields."""
    from experiment.community.searching.index import BITS, searchable
    from seeding.folksonomy import tag_key
    from seeding.structured.search import SYNONYM, Term, widened

    if any(len(text) > LONGEST_TAG for text in asked.values()):
        raise InputError(f"Give each field one tag, of at most {LONGEST_TAG} characters.")
    now, lexicon, wanted = searchable(shelf), wordnet.lexicon(), dict[str, int]()
    for name, text in asked.items():
        if key := _meant(shelf, now, tag_key(text)):
            wanted[key] = wanted.get(key, 0) | BITS[name]
    wider = widened(list(wanted), lexicon, now, shelf.rulings.kept)
    words = [Word(key, key in now, synonyms) for key, synonyms in wider.items()]
    terms = []
    for word in words:
        own = {now.rows[word.key]: 1.0} if word.in_use else {}
        terms.append(Term(wanted[word.key], own | {now.rows[s]: SYNONYM for s in word.synonyms}))
    rows, worth = [row for term in terms for row in term.tags], {}
    if valued := values.tag_values(Dataset(pk=shelf.dataset_id)):
        worth = dict(zip(rows, valued.of((now.keys[row] for row in rows), unknown=0), strict=True))
    matches, total = now.index.search(terms, skip + count, worth)
    items = Item.objects.by_id(shelf.dataset_id, [now.items[one.item] for one in matches[skip:]])
    results = []
    for one in matches[skip:]:
        placed = now.index.fields_on(one.item, (row for row in one.met if row >= 0))
        tags = {now.keys[row]: [f for f in BITS if bits & BITS[f]] for row, bits in placed.items()}
        results.append(Result(items[now.items[one.item]], one.jaccard, tags))
    return Search(words, results, total, lexicon is not None)


def _meant(shelf: Shelf, now: "Searchable", key: str) -> str:
    """As the site's other search does, settle for a tag that differs only in accents."""
    plain = unaccented(key)
    spellings = map(shelf.rulings.kept, (key, plain, *shelf.imported.accented.get(plain, ())))
    return next((one for one in spellings if one in now), key)


def similar(shelf: Shelf, item: str, count: int = SIMILAR) -> list[Result]:
    """The item's own tags are read afresh, so that adding one shows at once on a large site too."""
    from experiment.community.searching.index import searchable

    now, own = searchable(shelf, may_lag=True), shelf.tags_on(item)
    if (column := now.columns.get(item)) is None:
        return []
    rows = [now.rows[key] for key in own if key in now.rows]
    matches = now.index.similar(now.index.fields_on(column, rows), count, without=column)
    items = Item.objects.by_id(shelf.dataset_id, [now.items[one.item] for one in matches])
    return [Result(items[now.items[one.item]], one.jaccard) for one in matches]
