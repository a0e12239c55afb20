"""The participant's pages for a researcher. No person, page or answer is stored."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from experiment.studies import pages
from experiment.studies.admin.seed_sets import first_page, seed_set_to_show
from experiment.studies.models import Condition, Study
from experiment.whole_numbers import number_in
from experiment.workbench.pages import page_url
from seeding.errors import InputError


def preview(request: HttpRequest, study: Study, strategy: str) -> HttpResponse:
    condition = get_object_or_404(study.conditions, strategy=strategy)
    seed_set = seed_set_to_show(request, condition)
    if seed_set is None:
        raise InputError("There is nothing to preview until the seed sets are chosen.")
    Study.objects.filter(pk=study.pk, previewed=False).update(previewed=True)
    steps = _steps(study, condition, seed_set.tags[: study.protocol.tags_per_participant])
    place = min(number_in(request.GET.get("step", "")) or 0, len(steps) - 1)
    banner = {
        "of": condition,
        "person": seed_set.participant,
        "back": page_url(study),
        "survey": len(steps) - 2,
    }
    show = partial(pages.page, "declined", study) if "decline" in request.GET else steps[place]
    return show(preview=banner, step=place + 1, action=request.path)


def _steps(
    study: Study, condition: Condition, tags: list[str]
) -> list[Callable[..., HttpResponse]]:
    def tiles(position: int, *, check: bool = False, **context: Any) -> HttpResponse:
        tag = tags[position - 1]
        shown = first_page(condition, study.seed_tags.get(tag=tag))
        if check:
            return pages.check_page(
                study, shown, shown[-1], done=position, total=len(tags), **context
            )
        return pages.tiles_page(study, tag, shown, position, len(tags), **context)

    steps: list[Callable[..., HttpResponse]] = [partial(pages.consent_page, study)]
    if study.protocol.known_tags_offered:
        steps.append(partial(pages.known_tags_page, study))
    checks = 0
    for position in range(1, len(tags) + 1):
        steps.append(partial(tiles, position))
        if checks < study.protocol.checks_due(position, len(tags)):
            steps.append(partial(tiles, position, check=True))
            checks += 1
    thanks = partial(pages.page, "thanks", study, code=study.completion_code)
    return [*steps, partial(pages.survey_page, study), thanks]
