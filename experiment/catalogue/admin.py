from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue.forms import ImportForm
from experiment.catalogue.models import Dataset
from experiment.catalogue.uploads import queue_import
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_url, problems_on, render_page, submitted


def import_page(request: HttpRequest) -> HttpResponse:
    form = submitted(ImportForm, request)
    if form.is_valid():
        with problems_on(form, "name"):
            name, release = form.cleaned_data["name"], form.cleaned_data["release"]
            Dataset.check_name(name)
            files = {part: request.FILES.getlist(part) for part in form.PARTS}
            return redirect(page_url(queue_import(name, release, files, request.user)))
    return render_page(request, "catalogue/import.html", Dataset, form=form, title="Import")


def dataset_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return render_page(request, "catalogue/dataset.html", dataset, summary=dataset.summary)


@admin.register(Dataset)
class DatasetAdmin(PagesAdmin):
    list_display = ("name", "layout", "applications", "tags", "efficiency", "imported_at")
    empty_template = "catalogue/none.html"
    add_page = import_page
    pages = {"change": ("change/", dataset_page)}

    def delete_model(self, request: HttpRequest, dataset: Dataset) -> None:
        from experiment.catalogue import store

        store.delete_dataset(dataset)

    def applications(self, dataset: Dataset) -> str:
        simulated = any(caveat["of"] == "applications" for caveat in dataset.summary["provenance"])
        return f"{dataset.summary['applications']:,}" + " (simulated)" * simulated

    def tags(self, dataset: Dataset) -> str:
        return f"{dataset.summary['tags']:,}"

    def efficiency(self, dataset: Dataset) -> str:
        return f"{dataset.summary['efficiency']:.3f} bits"
