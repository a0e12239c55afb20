"""A stored result as a page in the admin, as one HTML file, and as files of its tables."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from analytics.reporting.files import FORMATS
from analytics.reporting.tables import TEXT, Result, Sheet, basis_of

Link = Callable[[str], str]  # gives the address of a table's file from its name
Sheets = Callable[[Result], dict[str, Sheet]]


def admin_link(name: str) -> str:
    return f"?download={name}"


@dataclass(frozen=True)
class Presentation:
    title: str  # with the result's keys in braces
    template: str  # of the findings, which the admin's page includes too
    describe: Callable[[Result], dict[str, Any]]  # the template's words and figures
    sheets: Sheets  # by the names of their files
    shown_sheets: Sheets | None = None  # if a page shows less than the files hold

    def context(self, result: Result, link: Link = admin_link) -> dict[str, Any]:
        sheets = (self.shown_sheets or self.sheets)(result)
        tables = {name: _shown(name, sheet, link) for name, sheet in sheets.items()}
        return {"result": result, "tables": tables} | self.describe(result)

    def files(self, result: Result) -> dict[str, str]:
        """The text of each table in each format, by file name."""
        basis = basis_of(result)
        return {
            f"{name}.{ending}": write(sheet, basis if sheet.basis is None else sheet.basis)
            for name, sheet in self.sheets(result).items()
            for ending, write in FORMATS.items()
        }

    def html(self, result: Result, **context: Any) -> str:
        """One file that needs nothing else: it holds Plotly, and its links hold the tables."""
        from plotly.offline import get_plotlyjs

        files = self.files(result)
        context |= self.context(
            result, lambda name: f"data:application/octet-stream,{quote(files[name])}"
        )
        wrapper = {
            "title": self.title.format_map(result),
            "findings_template": self.template,
            "embedded": True,
            "style": _asset("workbench.css") + _asset("report.css"),
            "plotly": get_plotlyjs(),
            "script": _asset("charts.js"),
        }
        return render_to_string("analytics/standalone.html", context | wrapper)


def _shown(name: str, sheet: Sheet, link: Link) -> dict[str, Any]:
    """For analytics/sheet.html. Each cell comes with whether it is text, to align it."""
    words = [style == TEXT for style in sheet.columns.values()]
    return {
        "sheet": sheet,
        "head": list(zip(sheet.headers, words, strict=True)),
        "body": [list(zip(row, words, strict=True)) for row in sheet.rows],
        "files": {ending: (f"{name}.{ending}", link(f"{name}.{ending}")) for ending in FORMATS},
    }


def _asset(name: str) -> str:
    return Path(str(finders.find(name))).read_text("utf-8")
