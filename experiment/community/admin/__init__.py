"""A data set's tabs about its community, for researchers. Each module is one tab."""

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern

from experiment.catalogue.models import Dataset
from experiment.community.admin.fields_tab import applications_csv, fields_page
from experiment.community.admin.site_tab import site_page
from experiment.community.admin.suggestions_tab import (
    acceptance_csv,
    showings_csv,
    suggestions_page,
)
from experiment.community.models import Site
from experiment.community.photo_removal import removal_page
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_about


@admin.register(Site)
class SiteAdmin(PagesAdmin):
    """Lends its addresses to a data set's tabs about its community; it has no list of its own."""

    def get_urls(self) -> list[URLPattern]:
        return [
            page_about(Dataset, "<int:pk>/", "site", site_page),
            page_about(Dataset, "<int:pk>/suggestions/", "suggestions", suggestions_page),
            page_about(Dataset, "<int:pk>/acceptance.csv", "acceptance_csv", acceptance_csv),
            page_about(Dataset, "<int:pk>/suggestions.csv", "showings_csv", showings_csv),
            page_about(Dataset, "<int:pk>/fields/", "fields", fields_page),
            page_about(Dataset, "<int:pk>/fields.csv", "fields_csv", applications_csv),
            page_about(Dataset, "<int:pk>/remove-photo/", "remove_photo", removal_page),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
