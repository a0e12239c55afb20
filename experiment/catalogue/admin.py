from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from experiment.catalogue.import_pages import import_page
from experiment.catalogue.models import Dataset
from experiment.catalogue.photos.pages import photos_page
from experiment.catalogue.tmdb.page import tmdb_page
from experiment.catalogue.wordnet_page import install_wordnet
from experiment.workbench.pages import render_page
from experiment.workbench.sharing import SharedAdmin, sharing_page

# The pages that work before a data set has any applications.
WITHOUT_TAGS = {
    *("change", "photos", "sharing", "delete", "usage", "site", "fields", "api", "revoke_key"),
    *("suggestions", "acceptance_csv", "showings_csv", "remove_photo"),
}


def dataset_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return render_page(
        request, "catalogue/dataset.html", dataset, tab="change", summary=dataset.summary
    )


@admin.register(Dataset)
class DatasetAdmin(SharedAdmin):
    list_template = "catalogue/list.html"
    add_page = import_page
    pages = {
        "change": ("change/", dataset_page),
        "photos": ("photos/", photos_page),
        "tmdb": ("tmdb/", tmdb_page),
        "wordnet": ("wordnet/", install_wordnet),
        "sharing": ("sharing/", sharing_page),
    }

    def stand_in(self, request: HttpRequest, subject: Dataset, name: str) -> HttpResponse | None:
        if subject.summary.get("applications") != 0 or name in WITHOUT_TAGS:
            return None
        return render_page(request, "catalogue/untagged.html", subject, tab=name)

    def delete_model(self, request: HttpRequest, dataset: Dataset) -> None:
        from experiment.catalogue import store

        store.delete_dataset(dataset)
