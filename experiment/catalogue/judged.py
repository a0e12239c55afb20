"""People's judgements of relevance in a data set, from files and from studies' answers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from experiment.catalogue import store
from experiment.catalogue.models import Dataset, Snapshot
from experiment.catalogue.relevance_inputs import study_answers
from seeding import snapshot
from seeding.corpus import Corpus
from seeding.gardening.changes import gardened_again
from seeding.judgements import judgements_from_pages, judgements_of


def add_judgements(
    dataset: Dataset,
    judgements: pd.DataFrame,
    name: str,
    kind: str = Snapshot.Kind.JUDGEMENTS,
    notes: Sequence[str] = (),
) -> Snapshot:
    """Adding the same ones again only changes their name and kind."""
    changes = {"kind": kind, "summary": judgements_summary(judgements, name, notes)}
    with store.stored(snapshot.write_judgements, judgements) as digest:
        return dataset.snapshots.update_or_create(digest=digest, defaults=changes)[0]


def judgements_summary(table: pd.DataFrame, name: str, notes: Sequence[str] = ()) -> dict[str, Any]:
    return {"name": name, "answers": len(table), "notes": list(notes)}


def stored_judgements(corpus: Snapshot, *kinds: str) -> pd.DataFrame:
    digests = sorted(corpus.beside(*kinds).values_list("digest", flat=True))
    tables = [snapshot.read_judgements(store.folder_of(digest)) for digest in digests]
    return pd.concat([judgements_of([]), *tables], ignore_index=True)


def training_judgements(corpus: Snapshot, data: Corpus | None = None) -> pd.DataFrame | None:
    """Studies' answers are read afresh, so that those who have withdrawn are not among them."""
    answers = judgements_from_pages(study_answers().pages(corpus.dataset_id))
    files = stored_judgements(corpus, Snapshot.Kind.JUDGEMENTS)
    judgements = pd.concat([files, answers], ignore_index=True)
    if not judgements.empty:
        judgements = judgements_following(data or store.open_corpus(corpus), judgements)
    return None if judgements.empty else judgements


def judgements_following(data: Corpus, judgements: pd.DataFrame) -> pd.DataFrame:
    followed = gardened_again(replace(data, judgements=judgements)).judgements
    assert followed is not None
    return followed
