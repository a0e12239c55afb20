"""How well a tag suits each of the four fields, by its meaning and by where members put it."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from seeding.corpus import Corpus
from seeding.folksonomy import tag_key
from seeding.recommend.base import Fitted
from seeding.recommend.posts import Posts
from seeding.structured.categories import Group, group_of
from seeding.structured.lexicon import TIME_OF_DAY, Lexicon
from seeding.structured.value import TagValues, tag_values

THING, ACTION, COLOUR, ANY = KINDS = ("thing", "action", "colour", "any")  # of field
USUAL_KINDS = (THING, THING, ACTION, COLOUR)

# For a data set that has no tags yet. The colours are Berlin and Kay's (1969) basic terms.
_STARTERS = {
    THING: "person building tree sky water animal street flower car food mountain boat",
    ACTION: "walking sitting playing running eating flying swimming working dancing",
    COLOUR: "blue green red yellow white black grey brown orange pink purple",
    ANY: "",
}
STARTERS = {kind: words.split() for kind, words in _STARTERS.items()}

# What a tag means. CONTEXT is a place or a time, and OTHER any other word that WordNet has.
CONTEXT, OTHER, UNKNOWN = "context", "other", "unknown"
MEANINGS = (THING, ACTION, COLOUR, CONTEXT, OTHER, UNKNOWN)
_STARTER_MEANINGS = {word: kind for kind, words in STARTERS.items() for word in words}

# By meaning (rows) and kind of field. These are choices, not estimates: with them, one member
# can teach a field an unknown word, and it takes two to overrule WordNet.
_PRIOR = np.array(
    [
        [1.0, 0.0, 0.0, 1.0],
        [0.0, 1.0, 0.0, 1.0],
        [0.0, 0.0, 1.0, 1.0],
        [0.2, 0.0, 0.0, 1.0],
        [0.4, 0.0, 0.0, 1.0],
        [0.4, 0.2, 0.2, 1.0],
    ]
)
_PRIOR_MEMBERS = 2
_LEAST = 0.39
_LEAST_VALUES = {"": 0.35, "spelling": 0.5, "simplicity": 0.3}  # blank for the mean of all seven
_THING_NOUNS = "Tops animal artifact body food object person phenomenon plant substance"
_THINGS = {f"noun.{name}" for name in _THING_NOUNS.split()}


def meaning_code(key: str, meaning: str = UNKNOWN) -> int:
    """A place in `MEANINGS`. Starters are known without WordNet."""
    return MEANINGS.index(_STARTER_MEANINGS.get(key, meaning))


def meaning_of(key: str, lexicon: Lexicon) -> str:
    """Most nouns are verbs too, so "train" and "shadow" are no actions, though "training" is."""
    if not (category := lexicon.category(key)):
        return UNKNOWN
    senses = lexicon.common_senses(lexicon.head(key))
    if lexicon.can_be_colour(key) and category not in ("noun.plant", "noun.food"):
        return COLOUR
    if lexicon.can_be_action(key) and (
        group_of(category) is Group.ACTION
        or key.endswith("ing")
        or any(sense.marks & TIME_OF_DAY for sense in senses)
    ):
        return ACTION
    if _THINGS & {category, *(sense.category for sense in senses)}:
        return THING
    return CONTEXT if group_of(category) in (Group.LOCATION, Group.TIME) else OTHER


def worth_suggesting(values: TagValues, keys: Sequence[str]) -> NDArray[np.bool_]:
    """Neither of low value overall, nor likely misspelt, nor longer than three words. A score
    that is undefined counts against no tag."""
    return ~np.any([values.of(keys, name) < least for name, least in _LEAST_VALUES.items()], axis=0)


def guide_for(
    posts: Posts, corpus: Corpus, lexicon: Lexicon | None, placed: Iterable[tuple[str, int, int]]
) -> Fitted:
    """What a `FieldSuggester` needs of each tag. `placed` has keys, fields and their members."""
    keys = [tag_key(tag) for tag in posts.tags]
    places, members = {key: tag for tag, key in enumerate(keys)}, np.zeros((len(keys), 4), np.int32)
    for key, field, count in placed:
        if key in places:
            members[places[key], field] += count
    meanings = [meaning_code(k, meaning_of(k, lexicon) if lexicon else UNKNOWN) for k in keys]
    worthy = worth_suggesting(tag_values(corpus.folksonomy, lexicon), keys)
    worthy |= members.max(axis=1) > 1  # members who agree on its field have vouched for it
    worthy &= np.array([bool(key) for key in keys])  # not the spare places
    return {"meaning": np.array(meanings, np.int8), "worthy": worthy, "placed": members}


def suitability(
    meanings: NDArray[np.integer], placed: NDArray[np.number], kinds: Sequence[str]
) -> NDArray[np.float64]:
    """By tag and field, from 0 to 1: the share of members who put the tag there, after two
    imaginary ones who follow its meaning. A field of the same kind counts half, since what is
    one photo's subject is another's background. A poor match is 0.

    `placed` counts members by tag and field.
    """
    codes = np.array([KINDS.index(kind) for kind in kinds])
    alike = (codes[:, None] == codes) & (codes != KINDS.index(ANY))
    credit = np.maximum(np.eye(len(codes)), alike / 2)
    prior = _PRIOR[:, codes][meanings]
    share = (_PRIOR_MEMBERS * prior + placed @ credit) / (_PRIOR_MEMBERS + placed.sum(1)[:, None])
    return np.where(share >= _LEAST, share, 0)
