"""A study's tabs in the admin. `StudyAdmin.pages` lists them."""

from django.contrib import admin
from django.http import HttpRequest

from experiment.storage.files import storage
from experiment.studies.admin import access, design, enrolling, overview, people, preview, seed_sets
from experiment.studies.admin.retention import retention_page
from experiment.studies.models import Study
from experiment.workbench.sharing import SharedAdmin, sharing_page


@admin.register(Study)
class StudyAdmin(SharedAdmin):
    list_template = "studies/list.html"
    add_page = design.new_study
    pages = {
        "change": ("change/", overview.overview),
        "protocol": ("protocol/", design.protocol),
        "texts": ("texts/", design.texts),
        "seed_sets": ("seed-sets/", seed_sets.seed_sets),
        "people": ("people/", people.people),
        "person": ("people/<int:number>/", people.person),
        "enrol": ("people/enrol/", enrolling.enrol_page),
        "open_link": ("people/open-link/", access.open_link_page),
        "schedule": ("schedule/", access.schedule_page),
        "retention": ("people/retention/", retention_page),
        "clone": ("clone/", design.clone),
        "sharing": ("sharing/", sharing_page),
        "links": ("people/links.csv", people.links),
        "preview": ("preview/<slug:strategy>/", preview.preview),
    }

    def has_delete_permission(self, request: HttpRequest, study: Study | None = None) -> bool:
        """Real answers cannot be collected twice, so a study that has opened stays."""
        expendable = study is None or study.is_draft or study.simulated
        return expendable and super().has_delete_permission(request, study)

    def delete_model(self, request: HttpRequest, study: Study) -> None:
        storage.delete_folder(study.folder)
        study.delete()
