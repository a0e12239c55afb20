from django.urls import re_path

from experiment.studies import views

urlpatterns = [
    re_path(r"^s/(?P<token>[0-9a-f]{32})/?$", views.participate, name="participate"),
    # A link that a mail program has cut short or run into the next word.
    re_path(r"^s/", views.unknown_link),
]
