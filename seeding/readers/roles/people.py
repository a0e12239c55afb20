"""The list of people to invite."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from seeding.readers.tables.headers import Header, Schema
from seeding.readers.tables.intake import Intake, place
from seeding.readers.tables.table import read_table

ADDRESS_LENGTH = 254
_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[^\W_]+(?:-+[^\W_]+)*"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@(?:(?:{_LABEL}\.)+(?=..){_LABEL}|localhost)")
# As mail programs copy them: Ann Lee <ann@example.org>
_NAMED = re.compile(r'"?([^<>@]*?)"?\s*<([^<>]*)>[,;]?')


@dataclass(frozen=True)
class Person:
    email: str
    member: str = ""
    name: str = ""


@dataclass(frozen=True)
class People:
    people: list[Person]
    skipped: Counter[str]
    notes: list[str]
    rejected: dict[str, list[int]]  # every line that was left out, by reason


def read_people(
    path: Path, columns: Mapping[str, str] | None = None, header: Header | None = None
) -> People:
    """`header` is what someone chose in a preview."""
    intake = Intake(columns or {}, headers={path.name: header} if header else {})
    intake.check_roles(PEOPLE.roles)
    table = read_table(path, PEOPLE, intake)
    intake.check_columns_found(path.name)

    rows = table.cells.reindex(columns=PEOPLE.roles, fill_value="")
    names, addresses = zip(*map(_name_and_address, rows["email"]), strict=True)
    rows = rows.assign(email=addresses, name=rows["name"].where(rows["name"] != "", list(names)))
    rows["name"] = [" ".join(name.split()) for name in rows["name"]]
    invalid = rows["email"] == ""
    if invalid.all():
        table.refuse("email", invalid, "is not an address, nor is any other. Check that column.")
    intake.skip(path.name, rows.index[invalid], "invalid address")
    rows = rows[~invalid]

    # A repeat may fill in what the first row left blank.
    given = rows.mask(rows == "").groupby("email")
    if len(torn := rows.index[given["member"].transform("nunique") > 1]):
        intake.notes.append(
            f"{place(path.name, torn)}: one address has several member ids; the first is used."
        )
    repeated = rows["email"].duplicated()
    intake.skip(path.name, rows.index[repeated], "repeated address")
    rows = rows.assign(**given[["member", "name"]].transform("first").fillna(""))[~repeated]

    taken = rows["member"].duplicated() & (rows["member"] != "")
    intake.skip(path.name, rows.index[taken], "member id already given to another address")
    people = [Person(*cells) for cells in rows[~taken].itertuples(index=False)]
    return People(people, intake.skipped, intake.notes, intake.lines)


def _name_and_address(text: str) -> tuple[str, str]:
    """The address is in lower case, or blank if it is not valid."""
    named = _NAMED.fullmatch(" ".join(text.split()))
    name, address = named.groups() if named else ("", text)
    address = address.strip(" ,;").lower().removeprefix("mailto:")
    valid = len(address) <= ADDRESS_LENGTH and _ADDRESS.fullmatch(address)
    return name, address if valid else ""


PEOPLE = Schema(
    ("email",),
    ("member", "name"),
    synonyms={"member": "id"},
    bare_list=lambda text: bool(_name_and_address(text)[1]),
)
