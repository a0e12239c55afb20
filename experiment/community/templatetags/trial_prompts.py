"""What the trials add to the site's pages. Each tag that they show is a prompted view."""

from typing import Any

from django import template
from django.utils import timezone

from experiment.catalogue.models import Item
from experiment.community.models import Activity, Trial
from experiment.community.trials import offers, placing
from experiment.community.visits import Visit

register = template.Library()


@register.inclusion_tag("community/trials/questions.html")
def item_prompt(visit: Visit, item: Item) -> dict[str, Any]:
    if not visit.may_write or Trial.Way.PROMPT not in visit.trial_ways:
        return {}
    pairs = placing.questions(visit.site, item.external_id, visit.member_id)
    visit.note(Activity.Kind.VIEW, [pair.tag.key for pair in pairs], prompted=True)
    thanks = "answered" in visit.request.GET
    return {"site": visit.site, "item": item, "pairs": pairs, "thanks": thanks}


@register.inclusion_tag("community/trials/banner.html")
def tag_of_the_week(visit: Visit) -> dict[str, Any]:
    tag = Trial.Way.WEEK in visit.trial_ways and offers.tag_of_week(visit.site.pk, timezone.now())
    if not tag:
        return {}
    visit.note(Activity.Kind.VIEW, [tag.key], prompted=True)
    return {"site": visit.site, "tag": tag}
