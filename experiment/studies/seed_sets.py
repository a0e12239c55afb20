"""Running the strategies, and storing what pages need of the result."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from experiment.catalogue import genomes
from experiment.catalogue.models import Snapshot
from experiment.community import freezing
from experiment.community.rulings import rulings_of
from experiment.studies import adapting, arms
from experiment.studies.lifecycle import lacking_seed_sets, move_draft
from experiment.studies.models import Lead, Participant, SeedSet, SeedTag, Study
from seeding import strategies
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent
from seeding.protocol import Protocol
from seeding.shortfalls import shortfalls, untitled
from seeding.strategies import ADAPTIVE, personalized

_PEOPLE_AT_ONCE = 2000


def choose_seed_sets(study: Study, progress: Progress = silent) -> None:
    """Choose whichever seed sets the study lacks. Safe to run again.

    A draft first catches up with any weeding, merging or hiding and, if it has no seed sets yet,
    with the site's tagging.
    """
    if study.is_draft and (
        not freezing.follows(study.corpus, rulings_of(study.dataset_id))
        or (study.genome is None and freezing.has_newer_tagging(study.dataset))
    ):
        progress(0, "Catching up with the site")
        move_draft(study, freezing.current_corpus(study.dataset))
    if study.genome and not lacking_seed_sets(study).exists():
        return
    progress(0, "Looking for relevance scores")
    genome = study.genome or genomes.relevance_for(
        study.corpus, study.protocol, part_of(progress, 0, 0.7)
    )
    progress(0.7, "Ranking tags")
    candidates = genomes.open_candidates(study.corpus, genome, study.protocol)
    if study.genome is None:
        study.genome = genome
        _store_shared(study, candidates)
    progress(0.85, "Ranking tags for each person")
    while people := list(lacking_seed_sets(study)[:_PEOPLE_AT_ONCE]):
        histories = personalized.member_histories(candidates, [person.member for person in people])
        seed_sets = _personal_seed_sets(candidates, people, histories)
        with transaction.atomic():
            _lock_unchanged(study)
            # Not for anyone who has withdrawn meanwhile.
            gone = set(study.participants.exclude(withdrawn_at=None).values_list("pk", flat=True))
            kept = [one for one in seed_sets if one.participant_id not in gone]
            SeedSet.objects.bulk_create(kept, ignore_conflicts=True)


def seed_set_from_known(participant: Participant, known: Sequence[str]) -> SeedSet:
    """Personalized, unsaved, for someone whose own tags are those that they say they know."""
    candidates = candidates_of(participant.study)
    history = candidates.folksonomy.tag_positions(known)
    return _personal_seed_sets(candidates, [participant], [history])[0]


def candidates_of(study: Study) -> Candidates:
    """Kept for a while, since a participant is waiting."""
    if study.genome is None:
        raise InputError("The seed sets are not chosen yet.")
    return kept_candidates(study.corpus, study.genome, study.protocol)


def kept_candidates(corpus: Snapshot, genome: Snapshot, protocol: Protocol) -> Candidates:
    """Opened once in each process, for whoever asks with the same data and protocol."""
    return _kept_candidates(corpus.digest, genome.digest, json.dumps(asdict(protocol)))


@lru_cache(maxsize=2)
def _kept_candidates(corpus: str, genome: str, settings: str) -> Candidates:
    snapshots = Snapshot(digest=corpus), Snapshot(digest=genome)
    return genomes.open_candidates(*snapshots, Protocol(**json.loads(settings)))


def _personal_seed_sets(
    candidates: Candidates, people: Sequence[Participant], histories: Sequence[NDArray[np.integer]]
) -> list[SeedSet]:
    rankings = personalized.rank_for_each(candidates, histories)
    return [
        SeedSet(condition_id=one.condition_id, participant=one, picks=_stored(candidates, picks))
        for one, picks in zip(people, rankings, strict=True)
    ]


def _store_shared(study: Study, candidates: Candidates) -> None:
    rankings = {
        condition: strategies.rank_for_all(candidates, condition.strategy, study.seed)
        for condition in study.conditions.all()
    }
    study.provenance = candidates.caveats
    study.shortfalls = shortfalls(candidates, {str(arm): picks for arm, picks in rankings.items()})
    study.shortfalls += untitled(candidates.corpus)
    if not any(rankings.values()):
        raise InputError(" ".join(study.shortfalls))

    folksonomy, ideal = candidates.folksonomy, np.diff(candidates.ideal.indptr)
    seed_tags = [
        SeedTag(
            study=study,
            tag=folksonomy.tags[tag],
            items=list(candidates.offers(tag)),
            applications=folksonomy.tag_applications[tag],
            ideal=ideal[tag],
            ideal_current=candidates.ideal_current[tag],
        )
        for tag in candidates.tags.tolist()
    ]
    leads = [
        adapting.new_lead(condition, folksonomy.tags[tag], prospect, study.protocol)
        for condition in rankings
        if condition.strategy in ADAPTIVE
        for tag, prospect in strategies.prospects(candidates, condition.strategy).items()
    ]
    with transaction.atomic():
        if _lock_unchanged(study).genome_id or set(rankings) != set(study.conditions.all()):
            return  # another worker was quicker, or new conditions have a job of their own
        SeedTag.objects.bulk_create(seed_tags, batch_size=200)
        Lead.objects.bulk_create(leads, batch_size=200)
        for condition, picks in rankings.items():
            SeedSet.objects.create(condition=condition, picks=_stored(candidates, picks))
            condition.left_out = "" if picks else "No tag meets its rule."
            condition.save(update_fields=["left_out"])
        study.save(update_fields=["genome", "provenance", "shortfalls"])
        if study.participants.exists():
            arms.note_who_can_enter(study)


def _lock_unchanged(study: Study) -> Study:
    current = study.locked()
    if current.protocol != study.protocol:
        raise InputError("The protocol changed while the seed sets were being chosen.")
    if current.corpus_id != study.corpus_id:
        raise InputError("The vocabulary changed while the seed sets were being chosen.")
    return current


def _stored(candidates: Candidates, picks: Sequence[strategies.Pick]) -> list[list[Any]]:
    return [[candidates.folksonomy.tags[pick.tag], pick.score, pick.filled] for pick in picks]
