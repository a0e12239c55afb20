from django import template

from experiment.studies.texts import to_html

register = template.Library()
register.filter("markdown", to_html)
