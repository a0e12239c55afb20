"""Correct items' details by id, so that a tile shows the film that gets tagged."""

from pathlib import Path

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.phrases import counted
from seeding.readers.roles.details import DETAILS, find_details, read_details
from seeding.readers.roles.titles import same_film
from seeding.readers.source import Source, open_source
from seeding.readers.tables.intake import Intake, first_few

# Not genres: HetRec's are MovieLens's own, and right even where the rest is wrong.
OF_THE_OLD_FILM = ["year", "poster", "synopsis", "actors", "directors", "imdb", "tmdb"]


def metadata_file(source: Source) -> Path | None:
    """The only file, or the table of films in one of Kaggle's archives of TMDB."""
    return source.only_file() or source.find("movies_metadata.csv", "tmdb_5000_movies.csv")


def read_metadata(path: Path, intake: Intake, *, films: bool) -> pd.DataFrame:
    with open_source(path, intake.progress) as source:
        file = metadata_file(source)
        metadata = read_details(file, intake, films=films) if file else find_details(source, intake)
    if metadata is None or metadata.isna().all(axis=None):
        raise InputError(
            f"{source.name} holds no details of items. Give a table with the column item "
            f"and any of {', '.join(DETAILS.optional)}."
        )
    return metadata


def doubt_shared_ids(details: pd.DataFrame) -> pd.DataFrame:
    """Of rows that share an IMDb id at most one is right, and nothing says which."""
    imdb = details.reindex(columns=["imdb"])["imdb"]
    return details.assign(showable=imdb.isna() | ~imdb.duplicated(keep=False))


def apply_metadata(
    details: pd.DataFrame, metadata: pd.DataFrame, items: list[str], name: str, intake: Intake
) -> pd.DataFrame:
    """Override `details`, as `doubt_shared_ids` returns them, with the cells that are not blank."""
    by_tmdb = "tmdb" in metadata and bool((metadata["tmdb"] == metadata.index).all())
    linked = _through_links(details, metadata, name, intake) if by_tmdb else None
    metadata = metadata if linked is None else linked
    known = metadata.index.isin(items)
    if not known.any():
        raise InputError(
            f"No item in {name} is in the data set: its ids are {first_few(metadata.index)}, "
            f"and the data set's are {first_few(items)}. Use the same ids in both."
        )
    intake.skipped["metadata for an unknown item"] += int((~known).sum())
    columns = list(DETAILS.optional)
    new = metadata[known].reindex(columns=columns).astype(object)
    merged = details.reindex(index=items, columns=[*columns, "showable"]).astype(object)
    old = merged.loc[new.index]

    other = new.index[_names_another_film(old, new)]
    if by_tmdb and linked is None:
        if len(other) > len(new) / 2:
            raise InputError(
                f"{name} has TMDB's ids, and under the data set's ids it names other films: "
                f"{other[0]} is {_label(old, other[0])} here and {_label(new, other[0])} there. "
                "Give the data set its links.csv, or a tmdb column in its item details."
            )
        intake.notes.append(f"{name} has TMDB's ids, so the data set's ids are taken for TMDB's.")
    merged.loc[other, OF_THE_OLD_FILM] = np.nan
    merged.update(new)
    # Only a title confirms what an id stands for; without one, a contradicted title is in doubt.
    merged.loc[other, "showable"] = False
    merged.loc[new.index[new["title"].notna()], "showable"] = True
    if len(other):
        changes = [
            f"{item}: {_label(old, item)} is now {_label(merged, item)}" for item in other[:3]
        ]
        intake.notes.append(
            f"{name} names another film for {counted(len(other), 'id')}, so the old "
            f"poster, credits, synopsis and IMDb id are dropped ({'; '.join(changes)})."
        )
    return merged


def _through_links(
    details: pd.DataFrame, metadata: pd.DataFrame, name: str, intake: Intake
) -> pd.DataFrame | None:
    """Rows of TMDB's under the data set's own ids; None if no outside id joins the two."""
    for role, site in (("tmdb", "TMDB"), ("imdb", "IMDb")):
        if role in details and role in metadata and details[role].notna().any():
            ours = details[role][details["showable"] | (role == "tmdb")].dropna()
            theirs = metadata.dropna(subset=role).drop_duplicates(role).set_index(role, drop=False)
            ours = ours[ours.isin(theirs.index)]
            if ours.empty:
                raise InputError(
                    f"No film in {name} has the {site} id of one in the data set. "
                    "Give details of this data set's films."
                )
            intake.notes.append(f"{name} is matched by {site} id: {counted(len(ours), 'film')}.")
            intake.skipped["metadata for an unknown item"] += len(metadata) - ours.nunique()
            return theirs.loc[ours].set_axis(ours.index)
    return None


def _names_another_film(old: pd.DataFrame, new: pd.DataFrame) -> list[bool]:
    identity = ["title", "year", "imdb"]
    verdicts = []
    for (title, year, imdb), (new_title, new_year, new_imdb), doubted in zip(
        old[identity].fillna("").to_numpy(),
        new[identity].fillna("").to_numpy(),
        old["showable"].eq(False),
        strict=True,
    ):
        if imdb and new_imdb:
            verdicts.append(imdb != new_imdb)
        elif doubted and new_title and not (year and new_year):
            # A title alone cannot tell a film from its remake, which is the usual mismatch.
            verdicts.append(True)
        else:
            verdicts.append(not same_film(title, year, new_title, new_year))
    return verdicts


def _label(details: pd.DataFrame, item: str) -> str:
    title, year = details.loc[[item], ["title", "year"]].fillna("").iloc[0]
    return f"{title} ({year})" if year else str(title)
