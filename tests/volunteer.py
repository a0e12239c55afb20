"""A participant without JavaScript, who knows nothing but what the pages say."""

from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

from bs4 import BeautifulSoup, SoupStrainer
from django.test import Client

_DIRECT = build_opener(ProxyHandler({}))


def through_django(url, fields=None):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    if fields is None:
        response = client.get(url, follow=True)
    else:
        response = client.post(url, fields, follow=True)
    return response.status_code, response.text


def through_http(url, fields=None):
    body = None if fields is None else urlencode(fields, doseq=True).encode()
    with _DIRECT.open(url, body, timeout=60) as response:
        return response.status, response.read().decode()


class Tab:
    """One browser tab, showing whatever it last loaded."""

    def __init__(self, link, fetch=through_django):
        self.link, self.fetch = link, fetch
        self._load(link)

    def _load(self, url, fields=None):
        self.status, self.html = self.fetch(url, fields)
        self.page = BeautifulSoup(self.html, "html.parser", parse_only=SoupStrainer("main"))
        return self

    @property
    def text(self):
        return self.page.get_text(" ", strip=True)

    @property
    def tag(self):
        return self.page.find(class_="tag").text

    @property
    def tiles(self):
        return [box["value"] for box in self.page.select(".tile input")]

    @property
    def ticked(self):
        return [box["value"] for box in self.page.find_all("input", checked=True)]

    def submit(self, ticks=(), **fields):
        form = self.page.form
        hidden = {field["name"]: field["value"] for field in form.find_all("input", type="hidden")}
        if ticks:
            fields[form.find("input", type="checkbox")["name"]] = list(ticks)
        return self._load(urljoin(self.link, form.get("action", "")), hidden | fields)

    def answer_pages(self, choose=lambda tiles: tiles[:2]):
        """Consent if need be, and answer every tag. Gives the (tag, item) pairs applied."""
        applied = []
        if "I agree" in self.text:
            self.submit()
        while tiles := self.tiles:
            ticks = choose(tiles)
            applied += [(self.tag, item) for item in ticks]
            assert self.submit(ticks).status == 200
        return applied

    def finish(self, choose=lambda tiles: tiles[:2]):
        applied = self.answer_pages(choose)
        self.submit(**{radio["name"]: "4" for radio in self.page.find_all("input", type="radio")})
        assert "You have finished" in self.text
        return applied
