"""The four-field paper's reports: what tags are about, and how well they are suggested."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from django.db.models import Count, Q

from analytics.reporting.keeping import VERSION, kept
from analytics.reporting.tables import Result
from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset, Snapshot
from experiment.community.history import blocked_members
from experiment.community.models import Showing
from seeding.progress import Progress, part_of
from seeding.provenance import caveats
from seeding.structured.categories import Group, group_of

if TYPE_CHECKING:
    from seeding.folksonomy import Folksonomy
    from seeding.structured.lexicon import Lexicon

SEED = 0
EXAMPLES = 4


@kept("words", "Classify the tags of {}", inputs=lambda _: wordnet.installed())
def words_report(dataset: Dataset, snapshot: Snapshot, progress: Progress) -> Result:
    import numpy as np

    from experiment.catalogue import store
    from seeding.recommend.posts import posts_of
    from seeding.structured.size_classes import class_counts, compare_in_classes

    progress(0, "Looking the tags up")
    corpus, lexicon = store.open_corpus(snapshot), wordnet.lexicon()
    data = corpus.folksonomy
    groups, categories = _classified(data, lexicon) if lexicon else ([], [])
    items = class_counts(np.bincount(data.pair_counts.indices))
    compared = compare_in_classes(posts_of(corpus), SEED, part_of(progress, 0.3, 1))
    return {
        "dataset": dataset.name,
        "noun": dataset.noun,
        "groups": groups,
        "categories": categories,
        "classes": [row | {"items": count} for row, count in zip(compared, items, strict=True)],
        "by_member": bool(data.members),
        "seed": SEED,
        "snapshot": snapshot.digest,
        "version": VERSION,
        "provenance": caveats(applications=corpus.provenance),
    }


def _classified(data: "Folksonomy", lexicon: "Lexicon") -> tuple[list[Result], list[Result]]:
    """By the paper's group, in its order, and by WordNet's category, the most applied first."""
    groups: dict[str, Counter[str]] = {group.value: Counter() for group in Group}
    categories: dict[str, Counter[str]] = defaultdict(Counter)
    for tag, applications in zip(data.tags, data.tag_applications.tolist(), strict=True):
        if category := lexicon.category(tag):
            categories[category][tag] = applications
        groups[group_of(category)][tag] = applications

    def row(name: str, tags: Counter[str]) -> Result:
        examples = [tag for tag, _ in tags.most_common(EXAMPLES)]
        return {"name": name, "tags": len(tags), "applications": tags.total(), "examples": examples}

    by_use = sorted(categories.items(), key=lambda pair: (-pair[1].total(), pair[0]))
    return [row(*pair) for pair in groups.items()], [row(*pair) for pair in by_use]


def with_acceptance(result: Result, dataset: Dataset) -> Result:
    """It is never stored, as it changes with every suggestion. Blocked members are left out."""
    if not (lexicon := wordnet.lexicon()):
        return result | {"acceptance": []}
    showings = Showing.objects.filter(dataset=dataset).exclude(member__in=blocked_members(dataset))
    # By item, as a tag may have been offered for it in several fields.
    counts = showings.values_list("key", "member").annotate(
        shown=Count("item", distinct=True),
        accepted=Count("item", distinct=True, filter=Q(outcome=Showing.Outcome.ACCEPTED)),
    )
    groups: dict[str, Group] = {}
    shown: dict[Group, Counter[str]] = defaultdict(Counter)
    accepted: dict[Group, Counter[str]] = defaultdict(Counter)
    for key, member, times, taken in counts.iterator():
        if key not in groups:
            groups[key] = lexicon.group(key)
        shown[groups[key]][member] += times
        accepted[groups[key]][member] += taken
    rows = [_rate(group, accepted[group], shown[group]) for group in Group if group in shown]
    return result | {"acceptance": rows}


def _rate(group: Group, accepted: Counter[str], shown: Counter[str]) -> Result:
    from seeding.rates import clustered_rate

    rate = clustered_rate([accepted[member] for member in shown], list(shown.values()))
    counts = {"members": len(shown), "shown": shown.total(), "accepted": accepted.total()}
    return {"name": group.value, **counts, "share": rate.value, "interval": rate.interval}
