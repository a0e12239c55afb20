"""Film titles: how MovieLens writes them, and whether two of them name one film."""

import re
import unicodedata
from difflib import SequenceMatcher

ARTICLES = (
    "The|A|An|Le|La|Les|L'|Un|Une|Il|Lo|Gli|I|Una|El|Los|Las|O|Os|As|"
    "Der|Die|Das|Ein|Eine|De|Het|Den|Det|En"
)
_YEAR = re.compile(r"(.*\S)\s*\(((?:18|19|20)\d\d)(?:\s*[-\u2013]\s*\d{0,4})?\)+")
# Before the end, an alternative title in brackets, or a subtitle.
_TRAILING_ARTICLE = re.compile(rf"(^|\()(a\.k\.a\. )?([^()]+?), ({ARTICLES})(?=$|\)| \(|: )")
_LEADING_ARTICLE = re.compile(rf"^({ARTICLES})(?:\s+|(?<='))(?=\S)", re.IGNORECASE)
_NUMERALS = {
    word: str(value)
    for words in (
        "i ii iii iv v vi vii viii ix x",
        "one two three four five six seven eight nine ten",
    )
    for value, word in enumerate(words.split(), 1)
}
_FILLERS = {"the", "and", "part", "vol", "volume", "episode"}
SPELLING_SIMILARITY = 0.9
# Three times a tile's width on a phone.
TMDB_POSTERS = "https://image.tmdb.org/t/p/w342"


def split_title(text: str) -> tuple[str, str]:
    """'Matrix, The (1999)' gives 'The Matrix' and '1999'. Without a year, the year is ''."""
    text = " ".join(text.split())
    dated = _YEAR.fullmatch(text)
    title, year = (dated[1], dated[2]) if dated else (text, "")
    # Without MovieLens's year, only "The" is surely an article.
    if dated or ", The" in title:
        title = _TRAILING_ARTICLE.sub(_article_first, title)
    return title, year


def same_film(title: str, year: str, other_title: str, other_year: str) -> bool:
    """Whether the two differ only in spelling. What is blank cannot disagree.

    In doubt they are different films: a missing poster does less harm than a wrong one.
    """
    # Festival and release years often differ by one; a remake comes later.
    if year and other_year and abs(int(year) - int(other_year)) > 1:
        return False
    if not title or not other_title or title == other_title:
        return True
    # IMDb puts the titles of television series in quotes.
    if title.startswith('"') != other_title.startswith('"') and year != other_year:
        return False
    names, others = _names(title), _names(other_title)
    if names & others:
        return True
    # Anything looser could be a sequel, unless the year is the very same.
    if not year or year != other_year:
        return False
    if names & _short_names(other_title) or others & _short_names(title):
        return True
    return any(_respelt(name, other) for name in names for other in others)


def _article_first(match: re.Match[str]) -> str:
    opening, also_known, rest, article = match.groups("")
    if rest.startswith(f"{article},"):  # Die, Mommie, Die
        return match[0]
    space = "" if article.endswith("'") else " "
    return f"{opening}{also_known}{article}{space}{rest}"


def _names(title: str) -> set[str]:
    """The title and its alternatives in brackets, each reduced to its letters and numbers."""
    bracketed = re.findall(r"\((?:a\.?k\.?a\.? )?([^()]*)\)", title)
    names = [title, re.sub(r"\([^()]*\)", "", title), *bracketed]
    return {_reduce(name) for name in names} - {""}


def _short_names(title: str) -> set[str]:
    """The title without its subtitle, or without its maker, as in "Monty Python's"."""
    return {_reduce(title.partition(": ")[0]), _reduce(re.sub(r"^\w+ \w+'s ", "", title))}


def _reduce(name: str) -> str:
    name = _LEADING_ARTICLE.sub("", name.strip(" '\"").replace("\u2019", "'"))
    letters = unicodedata.normalize("NFKD", name).casefold()
    words = re.findall(r"[^\W_]+", re.sub(r"['\u0300-\u036f]", "", letters))
    return "".join(_NUMERALS.get(word, word) for word in words if word not in _FILLERS)


def _respelt(name: str, other: str) -> bool:
    # A sequel's title is nearly its original's, but for the number.
    if re.findall(r"\d+", name) != re.findall(r"\d+", other):
        return False
    return SequenceMatcher(None, name, other).ratio() >= SPELLING_SIMILARITY
