from django import template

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
    "lasting": "Lasting effect",
    "export": "Export",
    "sharing": "Sharing",
}


@register.simple_tag
def study_tabs(study: Study) -> list[tuple[str, str, str]]:
    return [(name, label, page_url(study, name)) for name, label in _TABS.items()]
