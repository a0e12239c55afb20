from contextlib import suppress

from django import template
from django.urls import NoReverseMatch

from experiment.studies.models import Study
from experiment.workbench.pages import page_url

register = template.Library()

_TABS = {
    "change": "Overview",
    "protocol": "Protocol",
    "seed_sets": "Seed sets",
    "texts": "Texts",
    "people": "People",
    "mail": "Mail",
    "monitor": "Monitor",
    "results": "Results",
    "export": "Export",
    "sharing": "Sharing",
}


@register.simple_tag
def study_tabs(study: Study) -> list[tuple[str, str, str]]:
    tabs = []
    for name, label in _TABS.items():
        with suppress(NoReverseMatch):
            tabs.append((name, label, page_url(study, name)))
    return tabs
