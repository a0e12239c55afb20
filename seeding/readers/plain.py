"""Plain tables: a tag log in a file of its own, or a folder with `applications.csv`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.cells import lists
from seeding.readers.details import find_details
from seeding.readers.follows import FOLLOW_FILES
from seeding.readers.hashtags import hashtags_in, split_hashtags
from seeding.readers.headers import MOVIE_HEADERS, Header, Schema, header_key
from seeding.readers.intake import Intake, first_few
from seeding.readers.layout import Contents, Layout
from seeding.readers.source import Source, table_names
from seeding.readers.tables import Table, read_table
from seeding.readers.terms import TAGMAPS
from seeding.readers.times import times

APPLICATIONS = Schema(
    ("item", "tag|tags"),
    ("member", "time", "text"),
    synonyms={
        "item": "tweetid statusid questionid articleid article photo postid postguid",
        "member": "userguid authorid owneruserid screenname",
        # A photo is tagged when it is published, which may be years after it was taken.
        "time": "postpublishdate postcreatedate creationdate postedat",
        "text": "fulltext tweettext tweet posttext postbody body caption",
    },
    order=("member", "item", "tag", "time"),
    stand_ins={"tag|tags": "text"},
    # Where a row is a post, its id is the item's. In other logs it only numbers the rows.
    synonyms_beside={"text": {"item": "idstr id guid"}, "tags": {"item": "guid"}},
)
NOUNS = {"tweet": "tweet", "status": "tweet"} | {
    noun: noun for noun in ("artist", "article", "photo", "question", "post")
}
LOG_FILES = table_names("applications", "tags")


def read_applications(
    path: Path, columns: Mapping[str, str] | None = None, dates: str = ""
) -> pd.DataFrame:
    """A tag log as `build_folksonomy` takes it. Rows with blanks stay, for that to count."""
    intake = Intake(columns or {}, strict=True, dates=dates)
    intake.check_roles(APPLICATIONS.roles)
    table = read_table(path, APPLICATIONS, intake)
    intake.check_columns_found(path.name)
    return tag_log(table)


def tag_log(table: Table) -> pd.DataFrame:
    """One row for each application in a table with `item` and `tag`, `tags` or `text`."""
    log = table.cells.filter(["item", "tag", "member"])
    if "time" in table:
        log["time"] = times(table)
    if "tag" not in table:
        log["tag"] = pd.Series([tags or [""] for tags in _tag_lists(table)], log.index, object)
        log = log.explode("tag")
        replace(table, cells=log).check_cells()
    _check_tags_on_items(log, table.name)
    no_tag = log["tag"] == ""
    table.intake.mention(table.name, log.index[no_tag], "blank tag")
    table.intake.mention(
        table.name, log.index[(log["item"] == "") & ~no_tag].unique(), "blank item"
    )
    return log.reset_index(drop=True)


def _check_tags_on_items(log: pd.DataFrame, name: str) -> None:
    if len(log) <= limits.TAGS_ON_AN_ITEM:
        return
    uses = log["item"].value_counts()
    for item in uses.index[(uses > limits.TAGS_ON_AN_ITEM) & (uses.index != "")]:
        if (tags := log["tag"][log["item"] == item].nunique()) > limits.TAGS_ON_AN_ITEM:
            raise InputError(
                f"{name} gives the item {item!r} {tags:,} different tags, and the limit is "
                f"{limits.TAGS_ON_AN_ITEM:,}. Check the item column, or remove that item."
            )


def _tag_lists(table: Table) -> list[list[str]]:
    if "tags" not in table:
        found = [hashtags_in(text) for text in table["text"].tolist()]
        if not any(found):
            raise InputError(
                f"{table.name} has no column for tag, and no #hashtag in its text. "
                "Call the column of tags 'tag' or 'tags', or map it to that role."
            )
        table.intake.notes.append(
            f"{table.name} has no column of tags, so the hashtags in its text are the tags."
        )
        return found
    listed = lists(table["tags"])
    marked = all(tag.startswith("#") for tags in listed for tag in tags)
    if table.header.key("tags") == "hashtags":
        # Where the column has a separator, a space is part of a tag, as in Flickr's "old town".
        spaced = all(len(tags) < 2 for tags in listed)
        return [split_hashtags(tags, at_spaces=spaced) for tags in listed]
    return [split_hashtags(tags, at_spaces=True) for tags in listed] if marked else listed


def _with_texts(
    details: pd.DataFrame | None, table: Table, log: pd.DataFrame
) -> pd.DataFrame | None:
    """A tagged item's first text is its synopsis, unless its details give one."""
    if "text" not in table:
        return details
    posts = table.cells[(table["text"] != "") & table["item"].isin(log["item"][log["tag"] != ""])]
    posts = posts[posts["item"] != ""].drop_duplicates("item").set_index("item")
    texts = posts["text"].to_frame("synopsis")
    if details is None:
        return texts
    return details.combine_first(texts).reindex(details.index.union(texts.index, sort=False))


def noun_of_log(header: Header) -> str | None:
    item = header.key("item")
    # Only MovieLens has tag logs without a header.
    of_movies = item in MOVIE_HEADERS.split() or header.separator == "::"
    if of_movies:
        return "movie"
    if _is_tagmaps(header):
        return "photo"
    named = (noun for start, noun in NOUNS.items() if item.startswith(start))
    return next(named, "post" if "text" in header.positions and item in ("id", "idstr") else None)


def _is_tagmaps(header: Header) -> bool:
    return {"originid", "guid"} <= set(map(header_key, header.cells))


def _log(source: Source) -> Path:
    return _only_log(source) or source.need(*LOG_FILES)


def _recognises(source: Source) -> bool:
    return source.has(*LOG_FILES) or _only_log(source) is not None


def _only_log(source: Source) -> Path | None:
    """A log under any name, alone or beside its follows."""
    others = {name: file for name, file in source.files.items() if name not in FOLLOW_FILES}
    return source.only_file() or replace(source, files=others).only_file()


def _read(source: Source, intake: Intake) -> Contents:
    table = read_table(_log(source), APPLICATIONS, intake.part(0, 0.8))
    unread = [
        cell
        for place, cell in enumerate(table.header.cells)
        if cell.strip() and place not in table.header.positions.values()
    ]
    for role in ("member", "time"):
        if role not in table and unread and table.name not in intake.headers:
            intake.notes.append(
                f"{table.name} has no {role} column. If one of {first_few(unread)} holds it, "
                f"import again with that column mapped to {role}."
            )
    details = None if _only_log(source) else find_details(source, intake.part(0.8, 1))
    log = tag_log(table)
    release = TAGMAPS if _is_tagmaps(table.header) else None
    return Contents(log, _with_texts(details, table, log), noun_of_log(table.header), release)


PLAIN = Layout("Plain tables", _recognises, _read, tuple(table_names("ratings")), plain_log=_log)
