from contextlib import suppress

from django import template
from django.urls import NoReverseMatch

from experiment.catalogue.models import Dataset
from experiment.workbench.pages import page_url

register = template.Library()

_TABS = {
    "change": "Overview",
    "health": "Health",
    "tags": "Tags",
    "usage": "Usage",
    "relevance": "Relevance",
    "simulate": "Simulate",
    "site": "Site",
    "api": "API",
    "trials": "Trials",
    "sharing": "Sharing",
}


@register.simple_tag
def dataset_tabs(dataset: Dataset) -> list[tuple[str, str, str]]:
    tabs = []
    for name, label in _TABS.items():
        with suppress(NoReverseMatch):
            tabs.append((name, label, page_url(dataset, name)))
    return tabs
