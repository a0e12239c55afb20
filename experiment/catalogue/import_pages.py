"""The admin's pages for importing a data set."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue.forms import ImportForm
from experiment.catalogue.models import Dataset
from experiment.catalogue.uploads import queue_import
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
