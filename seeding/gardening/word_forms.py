"""What two spellings of one tag have in common. The rules for words are those of English."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015/.,:;\"“”()\[\]]+")
_LATIN_MARKS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_APOSTROPHES = dict.fromkeys(map(ord, "'`\u00b4\u2018\u2019"))
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
# Each stem is long enough to spare `four`, `tour`, `rise`, `acre` and `filled`.
_AMERICAN = [
    (re.compile(british), american)
    for british, american in (
        (r"(\w{2,}[bdilmnv]|^od)our(s|ed|ful|ing|ites?|able|hoods?|less)?$", r"\1or\2"),
        (r"(\w{3,}[lnrtmgc])is(e|es|ed|er|ers|ing|ations?)$", r"\1iz\2"),
        (r"(cent|theat|met|lit|fib|somb|spect|calib|sab)re(s?)$", r"\1er\2"),
        (r"(\w{3,}log)ue(s?)$", r"\1\2"),
        (r"^(def|off|lic|pret)ence(s?)$", r"\1ense\2"),
        (r"^(travel|model|cancel|label|signal|counsel|tunnel)l(ing|ed|ers?|ors?)$", r"\1\2"),
        (r"^(p|an|h|arch|medi|encyclop|leuk|pal)ae(?=\w\w|a$)", r"\1e"),
        (r"lys(e|ed|ing)$", r"lyz\1"),
        (r"^grey", "gray"),
        (r"^programme(s?)$", r"program\1"),
        (r"^aeroplane", "airplane"),
        (r"^jewellery", "jewelry"),
        (r"^ageing", "aging"),
    )
]
_IRREGULAR = {
    **{"women": "woman", "children": "child", "mice": "mouse", "wives": "wife"},
    **{"wolves": "wolf", "werewolves": "werewolf", "thieves": "thief", "knives": "knife"},
}
# They look like the plurals of other words.
_NOT_PLURAL = {"news", "blues", "goods", "means", "glasses", "arms", "mars", "aids", "windows"}


def words_of(key: str) -> list[str]:
    """Without accents or punctuation. Signs that carry meaning stay, as in `c++`, `.net`, `-1`."""
    bare = _LATIN_MARKS.sub("", unicodedata.normalize("NFD", key.translate(_APOSTROPHES)))
    bare = unicodedata.normalize("NFC", bare)
    words = [word for word in _SEPARATORS.split(bare.replace("&", " and ")) if word]
    if not any(word.isalpha() and len(word) > 1 for word in words) and re.search(r"\d\W+\d", key):
        return [key]  # `1.5`, `1/5` and `1-5` are three things
    if words and re.match(r"[.-]\w", key):
        words[0] = key[0] + words[0]
    if words and len(words[-1]) <= 2 and key.endswith("-"):
        words[-1] += "-"  # a grade, or a blood group
    return words or [key]


def joined(words: list[str]) -> str:
    """Numbers stay apart, since `2 1` is not `21`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def without_umlauts(key: str) -> str:
    return key.translate(_UMLAUTS)


@lru_cache(maxsize=1 << 16)
def american(word: str) -> str:
    for british, replacement in _AMERICAN:
        word = british.sub(replacement, word)
    return word


def singulars(word: str) -> list[str]:
    """What the word might be the plural of, the likeliest first."""
    if word in _IRREGULAR:
        return [_IRREGULAR[word]]
    if len(word) < 4 or not word.isalpha() or word in _NOT_PLURAL:
        return []
    if not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return []
    if word.endswith("ies"):
        return [word[:-3] + "y", word[:-1]]
    if word.endswith(("sses", "uses", "xes", "ches", "shes", "oes")) and len(word) > 4:
        return [word[:-1], word[:-2]]
    return [word[:-1]]
