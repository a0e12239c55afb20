"""The tag log: who applied which tag to which item, and when."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.roles.hashtags import hashtags_in, split_hashtags
from seeding.readers.tables.cells import lists
from seeding.readers.tables.headers import Schema
from seeding.readers.tables.intake import Intake
from seeding.readers.tables.table import Table, read_table
from seeding.readers.tables.times import times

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
        if (long := log["tag"].str.len() > limits.TAG_LENGTH).any():
            problem = f"is longer than {limits.TAG_LENGTH:,} characters. Shorten it."
            replace(table, cells=log).refuse("tag", long, problem)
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
    uses = log["item"].value_counts(sort=False)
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
