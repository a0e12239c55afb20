"""A table as CSV or LaTeX. `basis` says what it rests on other than observation, if anything."""

import io
import re

from analytics.reporting.tables import TEXT, UNDEFINED, Sheet
from experiment.spreadsheets import write_csv
from seeding.phrases import one_line

_LONG = 40  # rows, beyond which a table may need to break across pages
_BEYOND_PDFLATEX = re.compile("[^\x00-\u017f\u2013-\u2026]")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # Bare, these would be read as options of the line break before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
    }
)


def as_csv(sheet: Sheet, basis: str) -> str:
    """Numbers in full, shares as fractions, and an empty cell for what is undefined."""
    extra = {"Rests on": basis} if basis else {}
    rows = ([*row, *extra.values()] for row in sheet.values)
    write_csv(file := io.StringIO(newline=""), [*sheet.headers, *extra], rows)
    return file.getvalue()


def as_latex(sheet: Sheet, basis: str) -> str:
    styles = list(sheet.columns.values())
    columns = "".join("l" if style == TEXT else "r" for style in styles)
    note = sheet.note if sheet.values else sheet.empty
    title = re.sub(r"^Table \d\. ", "", sheet.title)  # LaTeX does the numbering
    words = " ".join(filter(None, [f"{title}.".replace("?.", "?"), note, basis and f"{basis}."]))
    caption = rf"\caption{{{_escape(words)}}}"
    head = [r"\toprule", " & ".join(map(_escape, sheet.headers)) + r" \\", r"\midrule"]
    body = [" & ".join(map(_cell, row, styles)) + r" \\" for row in sheet.rows]
    if len(body) > _LONG:
        packages = "booktabs,longtable"
        opening = [r"{\small", rf"\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        opening += [*head, r"\endfirsthead", *head, r"\endhead"]
        closing = [r"\end{longtable}}"]
    else:
        packages = "booktabs,adjustbox"
        opening = [r"\begin{table}", r"\centering\small", caption]
        opening += [r"\begin{adjustbox}{max width=\linewidth}"]
        opening += [rf"\begin{{tabular}}{{{columns}}}", *head]
        closing = [r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    needs = rf"% Needs \usepackage[T1]{{fontenc}} and \usepackage{{{packages}}}"
    if _BEYOND_PDFLATEX.search("".join([caption, *head, *body])):
        needs += "\n% Some characters need LuaLaTeX or XeLaTeX, with fontspec in place of fontenc"
    return "\n".join([needs, *opening, *body, r"\bottomrule", *closing, ""])


def _escape(text: str) -> str:
    """Doubled, a hyphen, a comma or an apostrophe would join into another character."""
    return re.sub(r"([-,'])(?=\1)", r"\1{}", " ".join(one_line(text).split()).translate(_LATEX))


def _cell(text: str, style: str) -> str:
    if style == TEXT or text == UNDEFINED:
        return _escape(text)
    return "$" + text.replace(",", "{,}").replace("%", r"\%") + "$"


FORMATS = {"csv": as_csv, "tex": as_latex}
