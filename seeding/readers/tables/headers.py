"""Which row is a table's header, and which column plays which role."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from seeding.errors import InputError
from seeding.phrases import storable
from seeding.readers import limits
from seeding.readers.files import is_dat
from seeding.readers.tables import rows
from seeding.readers.tables.rows import Row

SEPARATORS = ",\t;|"
HEAD_LINES = 50
MOVIE_HEADERS = "movieid filmid movie film"
# After the role's own name, best first, as `header_key` writes them.
SYNONYMS = {
    "item": f"itemid {MOVIE_HEADERS} artistid artist resourceid resource objectid bookid photoid",
    "tag": "tagname tagvalue tagtext keyword label",
    "tags": "taglist hashtags keywords labels",
    "member": "memberid userid user username uid tagger participant participantid",
    "time": "timestamp unixtimestamp datetime date createdat created taggedat appliedat",
    "title": "movietitle filmtitle name originaltitle",
    "year": "releaseyear releasedate released",
    "synopsis": "overview plot description summary",
    "genres": "genre",
    "actors": "actor cast starring stars",
    "directors": "director directedby crew",
    "poster": "posterurl imdbpictureurl pictureurl imageurl image picture cover posterpath",
    "popularity": "numratings ratingcount votecount numvotes",
    "imdb": "imdbid",
    "tmdb": "tmdbid",
    "relevance": "score relevancescore",
    "views": "view viewcount impressions",
    "clicks": "click clickcount",
    "searches": "search searchcount",
    "ups": "up upvotes thumbsup likes",
    "downs": "down downvotes thumbsdown dislikes",
    "email": "emailaddress mail address",
    "name": "fullname displayname",
}


@dataclass(frozen=True)
class Schema:
    """What one kind of table holds."""

    # "tag|tags" asks for one of the two.
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # Headers that mean a role only in this kind of table, such as "id".
    synonyms: Mapping[str, str] = field(default_factory=dict)
    # The columns of the releases that have no header.
    order: tuple[str, ...] = ()
    # Knows a value of the first role, where a list of those alone needs no header.
    bare_list: Callable[[str], bool] | None = None
    # By required choice, an optional role from which it can be worked out.
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    # By role, the synonyms that hold only in a table that has that role.
    synonyms_beside: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def roles(self) -> list[str]:
        return [role for choice in self.required for role in choice.split("|")] + [*self.optional]


@dataclass(frozen=True)
class Header:
    line: int  # 0 when the file has no header row
    cells: list[str]
    positions: dict[str, int]  # by role
    separator: str = ""  # none in a workbook
    # CSV's conventions hold: quotes, and an apostrophe before formula-like text.
    quoted: bool = False
    sheet: int = 0  # in a workbook
    dates: str = ""  # "day-first" or "month-first", if someone said so in a preview

    def missing(self, schema: Schema) -> list[str]:
        choices = [
            choice.split("|")
            for choice in schema.required
            if schema.stand_ins.get(choice) not in self.positions
        ]
        return [roles[0] for roles in choices if self.positions.keys().isdisjoint(roles)]

    def key(self, role: str) -> str:
        """The role's header in plain form; "" if it has no column."""
        return header_key(self.cells[self.positions[role]]) if role in self.positions else ""


def header_key(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(filter(str.isalnum, plain)) or plain.strip()


def find_header(
    head: Sequence[str], schema: Schema, name: str, columns: Mapping[str, str]
) -> Header:
    """Find the header, and with it the separator, in a text file's first lines."""
    line, first = next(((n, text) for n, text in enumerate(head, 1) if text.strip()), (0, ""))
    if first.lstrip().startswith("{"):
        keys = list(rows.parse_record(first, name, line))
        return match_header((0, keys), rows.JSON_LINES, schema, columns)
    if max(map(first.count, SEPARATORS)) >= limits.COLUMNS:
        raise InputError(
            f"{name}, line {line}: over {limits.COLUMNS:,} columns, which is the limit. "
            "Keep only those that are needed."
        )
    candidates = []
    for line, text in enumerate(head, 1):
        for separator in SEPARATORS:
            # What does not parse with this separator is not a header with it.
            with suppress(InputError):
                row = next(rows.delimited([text], separator, name, quoted=True, start=line))
                if len(row[1]) <= limits.COLUMNS:
                    candidates.append(match_header(row, separator, schema, columns))
    header = best_header(candidates, schema)
    bare = re.match(r"\s*\d+(::|\t)", first) if schema.order and header.missing(schema) else None
    # Tabs without a header could be any table, so there the file's name must vouch for it.
    if bare and (bare[1] == "::" or is_dat(name)):
        return match_header((0, list(schema.order)), bare[1], schema, {})
    return replace(header, quoted=not is_dat(name))


def match_header(row: Row, separator: str, schema: Schema, columns: Mapping[str, str]) -> Header:
    line, cells = row[0], [storable(cell) for cell in row[1]]
    keys = [header_key(cell) for cell in cells]
    positions = {
        role: keys.index(header_key(columns[role]))
        for role in schema.roles
        if role in columns and header_key(columns[role]) in keys
    }
    alternatives = {
        role: choice.split("|") for choice in schema.required for role in choice.split("|")
    }

    def place_role(role: str, names: str) -> None:
        if positions.keys().isdisjoint(alternatives.get(role, [role])):
            found = (keys.index(name) for name in names.split() if name in keys)
            if free := [place for place in found if place not in positions.values()]:
                positions[role] = free[0]

    for role in schema.roles:
        place_role(
            role, f"{header_key(role)} {SYNONYMS.get(role, '')} {schema.synonyms.get(role, '')}"
        )
    for present in [role for role in schema.synonyms_beside if role in positions]:
        for role, names in schema.synonyms_beside[present].items():
            place_role(role, names)
    return Header(line, cells, positions, separator)


def best_header(candidates: Iterable[Header], schema: Schema) -> Header:
    """The first row that names the required columns, or else the one that comes closest."""
    filled = [header for header in candidates if any(cell.strip() for cell in header.cells)]
    if complete := [header for header in filled if not header.missing(schema)]:
        return min(complete, key=lambda header: (header.line, -len(header.positions)))
    if schema.bare_list and (bare := _as_bare_list(filled, schema.roles[0], schema.bare_list)):
        return bare
    return min(
        filled,
        key=lambda header: (-len(header.positions), header.line, -len(header.cells)),
        default=Header(0, [], {}),
    )


def _as_bare_list(lines: list[Header], role: str, is_value: Callable[[str], bool]) -> Header | None:
    """No header, if no row has a second cell whose meaning would have to be guessed."""
    texts = [[cell.strip() for cell in row.cells if cell.strip()] for row in lines]
    holding = [cells for cells in texts if any(map(is_value, cells))]
    if holding and all(len(cells) == 1 for cells in holding):
        return Header(0, [role], {role: 0}, lines[0].separator)
    return None
