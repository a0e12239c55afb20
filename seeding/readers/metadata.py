"""Correct items' details by id, so that a tile shows the film that gets tagged."""

from pathlib import Path

import numpy as np
import pandas as pd

from seeding.errors import InputError
from seeding.phrases import counted
from seeding.readers.details import DETAILS, find_details, read_details
from seeding.readers.intake import Intake, first_few
from seeding.readers.source import open_source
from seeding.readers.titles import same_film

# Not genres: HetRec's are MovieLens's own, and right even where the rest is wrong.
OF_THE_OLD_FILM = ["year", "poster", "synopsis", "actors", "directors", "imdb", "tmdb"]


def read_metadata(path: Path, intake: Intake, *, films: bool) -> pd.DataFrame:
    with open_source(path, intake.progress) as source:
        file = source.only_file()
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
