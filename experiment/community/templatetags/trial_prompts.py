"""What the trials add to the site's pages. Each tag that they show is a prompted view."""

from typing import Any

from django import template
from django.utils import timezone

from experiment.catalogue.models import Item
from experiment.community import activity
from experiment.community.models import Activity, Site, Trial
from experiment.community.trials import offers, placing

register = template.Library()


@register.inclusion_tag("community/trials/questions.html", takes_context=True)
def item_prompt(context: template.RequestContext, site: Site, item: Item) -> dict[str, Any]:
    member = context.get("member")
    if not member or member.blocked or not placing.may_run(site, Trial.Way.PROMPT):
        return {}
    pairs = placing.questions(site, item.external_id, member.external_id)
    _note_views(context, site, [pair.tag.key for pair in pairs])
    return {"site": site, "item": item, "pairs": pairs, "thanks": "answered" in context.request.GET}


@register.inclusion_tag("community/trials/banner.html", takes_context=True)
def tag_of_the_week(context: template.RequestContext, site: Site) -> dict[str, Any]:
    tag = placing.may_run(site, Trial.Way.WEEK) and offers.tag_of_week(site.pk, timezone.now())
    if not tag:
        return {}
    _note_views(context, site, [tag.key])
    return {"site": site, "tag": tag}


def _note_views(context: template.RequestContext, site: Site, keys: list[str]) -> None:
    member = context.get("member")
    member_id = member.external_id if member else ""
    activity.note(context.request, site.pk, Activity.Kind.VIEW, keys, member_id, prompted=True)
