"""Each condition's tags, with their scores and items."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from experiment.catalogue.models import Item
from experiment.studies import adapting
from experiment.studies.models import Condition, SeedSet, SeedTag, Study
from experiment.studies.models.people import number_of
from experiment.workbench.pages import render_page, sees_addresses
from seeding.dealing import recycling
from seeding.dealing.adaptive import outlook
from seeding.strategies import ADAPTIVE, PERSONALIZED


def seed_sets(request: HttpRequest, study: Study) -> HttpResponse:
    arms = list(study.conditions.all())
    condition = get_object_or_404(
        study.conditions, strategy=request.GET.get("condition", arms[0].strategy)
    )
    seed_set = seed_set_to_show(request, condition)
    return render_page(
        request,
        "studies/seed_sets.html",
        study,
        tab="seed_sets",
        arms=arms,
        condition=condition,
        seed_set=seed_set,
        rows=_rows(study, seed_set) if seed_set else [],
    )


def seed_set_to_show(request: HttpRequest, condition: Condition) -> SeedSet | None:
    """Under Personalized, that of the participant asked for, or else of the first."""
    shared = condition.seed_sets.filter(participant=None).first()
    if condition.strategy != PERSONALIZED:
        return shared
    personal = condition.seed_sets.exclude(participant=None).order_by("participant__number")
    if not sees_addresses(request):  # a member's ranking shows who they are
        personal = personal.filter(participant__has_history=False)
    wanted = number_of(request.GET.get("person", "")) or 0
    return personal.filter(participant__number__gte=wanted).first() or personal.first() or shared


def first_page(condition: Condition, seed_tag: SeedTag) -> list[str]:
    """The items that the first person to get this tag is shown."""
    protocol, items = condition.study.protocol, seed_tag.items
    if condition.strategy in ADAPTIVE:
        items = outlook(adapting.prospect_of(condition.pk, seed_tag.tag), {}, {}, protocol).items
    return recycling.offer(recycling.Stock(items), protocol)


def _rows(study: Study, seed_set: SeedSet) -> list[dict[str, Any]]:
    protocol = study.protocol
    picks = seed_set.picks[: protocol.tags_per_participant]
    tags = {one.tag: one for one in study.seed_tags.filter(tag__in=[pick[0] for pick in picks])}
    first = {tag: first_page(seed_set.condition, one) for tag, one in tags.items()}
    items = Item.objects.by_id(study.dataset_id, [item for page in first.values() for item in page])
    return [
        {
            "seed_tag": tags[tag],
            "score": f"{score:.4g}",
            "filled": filled,
            "capacity": recycling.capacity(len(tags[tag].items), protocol),
            "items": [items[item] for item in first[tag]],
        }
        for tag, score, filled in picks
    ]
