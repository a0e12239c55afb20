"""The participant's pages for a researcher. Nothing is stored, so nothing can leak into a study."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from experiment.studies import pages
from experiment.studies.admin.seed_sets import seed_set_to_show
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding import recycling
from seeding.errors import InputError


def preview(request: HttpRequest, study: Study, strategy: str) -> HttpResponse:
    condition = get_object_or_404(study.conditions, strategy=strategy)
    seed_set = seed_set_to_show(request, condition)
    if seed_set is None:
        raise InputError("There is nothing to preview until the seed sets are chosen.")
    tags = seed_set.tags[: study.protocol.tags_per_participant]
    step = request.GET.get("step", "")
    position = int(step[:9]) if step.isdecimal() else 0
    context: dict[str, Any] = {
        "preview": {
            "of": condition,
            "person": seed_set.participant,
            "back": page_url(study),
            "survey": len(tags) + 1,
        },
        "step": position + 1,
        "action": request.path,
    }
    if "decline" in request.GET:
        return pages.page("declined", study, **context)
    if position == 0:
        return pages.consent_page(study, **context)
    if position <= len(tags):
        tag = tags[position - 1]
        shown = recycling.offer(recycling.Stock(study.seed_tags.get(tag=tag).items), study.protocol)
        return pages.tiles_page(study, tag, shown, position, len(tags), **context)
    if position == len(tags) + 1:
        return pages.survey_page(study, **context)
    return pages.page("thanks", study, **context)
