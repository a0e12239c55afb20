"""Every report's downloads: `?download` is the whole as one page, `?download=NAME` a table."""

import io
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import Http404, HttpRequest, HttpResponse

from analytics.reporting.presentation import Presentation
from analytics.reporting.tables import Result
from experiment.workbench.pages import attachment


def download(
    request: HttpRequest, presentation: Presentation, result: Result, stem: str, **context: Any
) -> HttpResponse:
    """`stem` begins the file's name."""
    name = request.GET["download"]
    if name in ("", "report.html"):
        html = presentation.html(result, **context)
        return attachment(f"{stem}.html", "text/html; charset=utf-8", html)
    files = presentation.files(result)
    if name == "tables.zip":
        with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            for file, text in files.items():
                archive.writestr(file, text)
        response = attachment(f"{stem}-{name}", "application/zip")
        response.content = buffer.getvalue()
        return response
    if name not in files:
        raise Http404("The report has no such file.")
    kind = "text/csv" if name.endswith(".csv") else "text/x-tex"
    return attachment(f"{stem}-{name}", f"{kind}; charset=utf-8", files[name])
