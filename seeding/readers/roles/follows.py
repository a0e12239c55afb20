"""Who follows whom: a plain table, or HetRec's friends, which lists each friendship both ways."""

from pathlib import Path

import pandas as pd

from seeding.errors import InputError
from seeding.folksonomy import Folksonomy
from seeding.phrases import counted
from seeding.readers.source import Source, open_source, table_names
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake, first_few
from seeding.readers.tables.table import read_table

FOLLOWS = Schema(
    ("member", "follows"),
    synonyms={
        "member": "follower followerid source from",
        "follows": "followsid followee followeeid followed followedid following followingid "
        "friend friendid target to",
    },
)
FOLLOW_FILES = (*table_names("follows"), "user_friends.dat")


def find_follows(source: Source) -> Path:
    return source.only_file() or source.need(*FOLLOW_FILES)


def read_follows(path: Path, folksonomy: Folksonomy, intake: Intake) -> pd.DataFrame:
    """Pairs with someone who never tagged are kept, as that member may yet tag on the live site."""
    if not folksonomy.members:
        raise InputError(
            f"{path.name} says who follows whom, but the tag log names no members. "
            "Give the log a member column, or leave the follows out."
        )
    with open_source(path, intake.progress) as source:
        table = read_table(find_follows(source), FOLLOWS, intake)
    table = table.without((table.cells == "").any(axis=1), "incomplete follow")
    table = table.without(table["member"] == table["follows"], "member following themselves")
    table = table.without(table.cells.duplicated(), "repeated follow")
    follows = table.cells[FOLLOWS.roles].reset_index(drop=True)
    between_taggers = follows.isin(set(folksonomy.members)).all(axis=1)
    if not between_taggers.any():
        raise InputError(
            f"No row of {path.name} joins two of the data set's members, whose ids are "
            f"{first_few(folksonomy.members)}. Use the same ids in both."
        )
    if idle := int((~between_taggers).sum()):
        intake.notes.append(
            f"{path.name} has {counted(idle, 'follow')} to or from someone who applied no tag."
        )
    return follows
