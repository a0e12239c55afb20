"""Choosing a trial's tags from a snapshot, and storing all that pages need of them."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from experiment.catalogue import genomes
from experiment.community.models import Trial, TrialPair, TrialTag
from experiment.community.trials.offers import PROTOCOL
from seeding import strategies
from seeding.analysis.before_after import SETTLING
from seeding.analysis.lasting import LENGTHS
from seeding.candidates import Candidates
from seeding.errors import InputError
from seeding.progress import Progress, part_of


def matched_pairs(ranking: Sequence[int], use: Sequence[float], seed: int) -> list[list[int]]:
    """Neighbours in earlier use, as [seeded, control] by a coin. The best ranked pair is first."""
    by_use = sorted(range(len(ranking) // 2 * 2), key=use.__getitem__)
    pairs, coin = sorted(zip(by_use[::2], by_use[1::2], strict=True), key=min), Random(seed)
    return [[ranking[rank] for rank in coin.sample(pair, 2)] for pair in pairs]


def choose_tags(trial: Trial, progress: Progress) -> None:
    corpus = trial.dataset.latest_corpus()
    genome = genomes.relevance_for(corpus, PROTOCOL, part_of(progress, 0, 0.8))
    progress(0.8, "Ranking tags")
    candidates = genomes.open_candidates(corpus, genome, PROTOCOL)
    ranking = [pick.tag for pick in strategies.rank_for_all(candidates, trial.strategy, trial.seed)]
    with transaction.atomic():
        if not Trial.objects.filter(pk=trial.pk, started_at=None, stopped_at=None).update(
            corpus=corpus, genome=genome, provenance=candidates.caveats, started_at=timezone.now()
        ):
            return
        for place, tags in enumerate(_places(trial, candidates, ranking)):
            for tag in tags:
                _store(trial, candidates, tag, place, seeded=tag == tags[0])


def _places(trial: Trial, candidates: Candidates, ranking: list[int]) -> list[list[int]]:
    # Seeding a stopped trial's tags or controls would pass for, or hide, its lasting effect.
    # One that was stopped on its first day is taken for a false start.
    measured = Q(
        trial__stopped_at__gt=timezone.now() - SETTLING - timedelta(max(LENGTHS) + 1),
        trial__started_at__lte=F("trial__stopped_at") - timedelta(1),
    )
    others = TrialTag.objects.filter(
        Q(trial__stopped_at=None) | measured, trial__dataset=trial.dataset_id
    )
    taken = set(others.values_list("key", flat=True))
    free = [tag for tag in ranking if candidates.folksonomy.keys[tag] not in taken]
    if trial.randomised:
        best = free[: 2 * trial.size]
        places = matched_pairs(best, candidates.usage.views[best].tolist(), trial.seed)
    else:
        places = [[tag] for tag in free[: trial.size]]
    if not places:
        raise InputError(
            "Too few tags meet this strategy's rule and are in no other trial that is running or "
            "awaits its lasting effect. Choose another strategy."
        )
    return places


def _store(trial: Trial, candidates: Candidates, tag: int, place: int, seeded: bool) -> None:
    folksonomy, ideal = candidates.folksonomy, candidates.ideal[[tag]]
    row = trial.tags.create(
        tag=folksonomy.tags[tag],
        key=folksonomy.keys[tag],
        place=place,
        seeded=seeded,
        ideal=ideal.nnz,
        ideal_current=candidates.ideal_current[tag],
    )
    carrying = ideal.multiply(candidates.current[[tag]]).nonzero()[1]
    pairs = [TrialPair(tag=row, item=item, rank=n) for n, item in enumerate(candidates.offers(tag))]
    pairs += [TrialPair(tag=row, item=folksonomy.items[item]) for item in carrying]
    TrialPair.objects.bulk_create(pairs, batch_size=2000)
