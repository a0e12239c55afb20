"""A report saved as one file must say what its page in the admin says."""

import json
import re
from urllib.parse import unquote

from bs4 import BeautifulSoup

from tests.jobs import run_due


def check_saved_report(client, url, *written_by_commands):
    client.get(url)
    run_due()
    page = _parse(client.get(url).text)
    for admin_only in page.select("p:has(a[href^='/admin/'])"):
        admin_only.extract()
    shown = _lines(page.body)
    downloaded = client.get(f"{url}?download").text
    for html in (downloaded, *(path.read_text("utf-8") for path in written_by_commands)):
        saved = _parse(html)
        for own in saved.select("h1, .file-only"):
            assert own.extract().text.strip(), url
        findings = _lines(saved.main)
        assert len(findings) > 10, url
        strays = set(findings) - set(shown)
        assert "\n".join(findings) in "\n".join(shown), (url, strays or "something is missing")
        assert _charts(saved) == _charts(page), url
        assert ("Plotly.react" in html) is bool(_charts(page)), url
        links = saved.select("a[download]")
        assert len(links) == len(page.select("a[href$='.csv'], a[href$='.tex']")), url
        for link in links[:2]:
            table = client.get(f"{url}?download={link['download']}").content.decode()
            assert unquote(link["href"].partition(",")[2]) == table, url


def _parse(html):
    """Without Plotly, whose megabytes are slow to parse."""
    return BeautifulSoup(re.sub(r"<script>.*?</script>", "", html, flags=re.S), "html.parser")


def _lines(element):
    return [" ".join(text.split()) for text in element.stripped_strings]


def _charts(page):
    return [
        json.loads(page.find(id="figures").string)[chart["data-figure"]]
        for chart in page.select("[data-figure]")
    ]
