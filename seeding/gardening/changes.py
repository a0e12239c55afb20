"""A data set as it stands after accepted changes. The original is left as it was."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.folksonomy import NO_MEMBER, Folksonomy, positions, repeats, tag_key
from seeding.gardening.fates import tag_fates, weeded_items
from seeding.gardening.proposals import Action, Change
from seeding.genome import Genome
from seeding.usage import COUNTS, ESTIMATED_USAGE, Usage, estimate_usage


def gardened(corpus: Corpus, changes: Iterable[Change]) -> Corpus:
    """Items keep their positions. A change whose subject is not in the data does nothing."""
    changes = list(changes)
    if not changes:
        return corpus
    fates, weeded = tag_fates(changes), weeded_items(changes)
    before = corpus.folksonomy
    spellings = dict(zip(before.keys, before.tags, strict=True))
    # A weeded tag is blank. A merge into a tag that nobody applied is a change of name.
    kept_as = {key: spellings.get(end, end) if end else "" for key, end in fates.items()}
    ends = _ends(before, fates)
    is_weeded = corpus.items.index.isin(weeded)
    after = gardened_folksonomy(before, changes)

    usage, judgements = corpus.usage, corpus.judgements
    if usage and usage.provenance == ESTIMATED_USAGE:
        usage = estimate_usage(after, corpus.items["popularity"].to_numpy())
    elif usage:
        usage = _usage(usage, positions(ends, after.keys), len(after.tags))
    if judgements is not None:
        renamed = {tag: kept_as.get(tag_key(tag), tag) for tag in judgements["tag"].unique()}
        judgements = judgements.assign(tag=judgements["tag"].map(renamed).astype(str))
        stays = (judgements["tag"] != "") & ~judgements["item"].isin(weeded)
        judgements = judgements[stays].reset_index(drop=True)
    return replace(
        corpus,
        folksonomy=after,
        items=corpus.items.assign(showable=corpus.items["showable"] & ~is_weeded),
        genome=corpus.genome and _genome(corpus.genome, kept_as, weeded),
        usage=usage,
        judgements=judgements,
    )


def _ends(folksonomy: Folksonomy, fates: Mapping[str, str | None]) -> list[str]:
    return [fates.get(key, key) or "" for key in folksonomy.keys]


def gardened_folksonomy(before: Folksonomy, changes: Sequence[Change]) -> Folksonomy:
    ends = _ends(before, tag_fates(changes))
    spellings = dict(zip(before.keys, before.tags, strict=True))
    is_weeded = pd.Index(before.items).isin(weeded_items(changes))
    keys = sorted(set(ends) - {""})
    tag = positions(ends, keys)[before.tag]
    kept = (tag >= 0) & ~is_weeded[before.item]
    # Only a tag that took in another can now be on one post twice.
    joined = np.bincount(positions(ends, ["", *keys]))[tag + 1] > 1
    rows = np.flatnonzero(kept & joined & (before.member != NO_MEMBER))
    kept[rows] = ~repeats(before.member[rows], before.item[rows], tag[rows], before.time[rows])

    tags, tag = np.unique(tag[kept], return_inverse=True)
    member = before.member[kept]
    members = np.unique(member[member != NO_MEMBER])
    return Folksonomy(
        tags=[spellings.get(keys[place], keys[place]) for place in tags],
        items=before.items,
        members=[before.members[place] for place in members],
        tag=tag.astype(np.int32),
        item=before.item[kept],
        member=np.where(member == NO_MEMBER, member, members.searchsorted(member)).astype(np.int32),
        time=before.time[kept],
    )


def _usage(usage: Usage, ends: NDArray[np.intp], tags: int) -> Usage:
    stays = ends >= 0
    totals = {name: np.bincount(ends[stays], getattr(usage, name)[stays], tags) for name in COUNTS}
    floats = {name: total.astype(np.float64) for name, total in totals.items()}
    return Usage(**floats, provenance=usage.provenance)


def _genome(genome: Genome, kept_as: Mapping[str, str], weeded: set[str]) -> Genome:
    """A kept tag keeps its own scores. One with none takes the best of those merged into it."""
    keys = [tag_key(tag) for tag in genome.tags]
    scored = set(keys)
    sources: dict[str, list[int]] = {}
    for row, (key, tag) in enumerate(zip(keys, genome.tags, strict=True)):
        if key not in kept_as:
            sources[tag] = [row]
        elif kept_as[key] and tag_key(kept_as[key]) not in scored:
            sources.setdefault(kept_as[key], []).append(row)
    columns = np.flatnonzero(~pd.Index(genome.items).isin(weeded))
    scores = genome.scores[np.array([rows[0] for rows in sources.values()], np.intp)]
    for turn in range(1, max(map(len, sources.values()), default=0)):
        scores = scores.maximum(genome.scores[[r[turn % len(r)] for r in sources.values()]])
    return replace(
        genome,
        tags=list(sources),
        items=[genome.items[column] for column in columns],
        scores=sparse.csr_array(scores[:, columns]),
    )


def gardened_again(data: Corpus) -> Corpus:
    """Apply its own past changes to a genome or judgements that were put into it since."""
    return gardened(data, (Change(Action(action), *names) for action, *names in data.changes))
