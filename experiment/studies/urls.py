from django.urls import re_path

from experiment.studies import views

_TOKEN = "(?P<token>[0-9a-f]{32})"
_STRAY = r"[/.,;:!)>\s]*"  # picked up when a link is copied out of a sentence

urlpatterns = [
    re_path(rf"^s/{_TOKEN}{_STRAY}$", views.participate, name="participate"),
    re_path(rf"^s/{_TOKEN}/withdraw$", views.withdraw, name="withdraw"),
    re_path(rf"^join/{_TOKEN}{_STRAY}$", views.join, name="join"),
    # A link that a mail program has cut short or run into the next word.
    re_path(r"^(?:s|join)/", views.unknown_link),
]
