"""A browser without scripts, which fills in forms and follows jobs as the pages' scripts do."""

import re
import time
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup, Tag

# The site treats a crawler differently.
_AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


class Browser:
    def __init__(self, url: str, patience: float) -> None:
        self.url, self.patience, self.text = url, patience, ""
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["User-Agent"] = _AGENT

    def open(self, path: str, **sent: Any) -> "Browser":
        """A POST if there is anything to send."""
        response = self._request(path, **sent)
        self.url, self.text = response.url, response.content.decode(errors="replace")
        return self

    def select(self, selector: str) -> list[Tag]:
        return BeautifulSoup(self.text, "html.parser").select(selector)

    def links(self, selector: str) -> dict[str, str]:
        """Their texts by their addresses."""
        found = self.select(f"{selector} a[href]")
        return {urljoin(self.url, a["href"]): a.get_text(" ", strip=True) for a in found}

    def press(
        self, label: str, files: dict[str, list[Path]] | None = None, **typed: Any
    ) -> "Browser":
        """Submit the form of the first button whose text starts so."""
        buttons = [one for one in self.select("form button") if one.text.strip().startswith(label)]
        assert buttons, f"no button '{label}' at {self.url}"
        button, form = buttons[0], buttons[0].find_parent("form")
        pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
        chosen = [
            (name, (path.name, path.read_bytes()))
            for name, paths in (files or {}).items()
            for path in paths
        ]
        self.open(form.get("action", ""), data=_values(form) | pressed | typed, files=chosen)
        refusals = "errorlist" in self.text and self.select(".errorlist")
        assert not refusals, f"{label}: {refusals[0].text}"
        return self

    def ready(self) -> "Browser":
        """Wait until the page shows no unfinished job."""
        start = time.monotonic()
        while self.waiting:
            progress, then = re.search(r'data-job="(.*?)" data-then="(.*?)"', self.text).groups()
            while (job := self._request(progress).json())["state"] in ("queued", "running"):
                if (waited := time.monotonic() - start) > self.patience:
                    self.open(urljoin(progress, "../change/")).press("Cancel")
                    raise TimeoutError(f"not ready after {self.patience:.0f} s")
                time.sleep(0.05 + waited / 50)  # asking costs the server CPU time too
            assert job["state"] == "done", f"the job {job['state']} at '{job['step']}'"
            self.open((job["link"] if then == "link" else then) or self.url)
        return self

    @property
    def waiting(self) -> bool:
        return 'data-job="' in self.text

    def _request(self, path: str, **sent: Any) -> requests.Response:
        method, url = "POST" if sent else "GET", urljoin(self.url, path)
        response = self.session.request(method, url, timeout=self.patience, **sent)
        detail = response.text[:200] if "json" in response.headers.get("Content-Type", "") else ""
        assert response.ok, f"{response.status_code} from {url} {detail}"
        return response


def _values(form: Tag) -> dict[str, list[str]]:
    """What the form would send untouched."""
    values: dict[str, list[str]] = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "select":
            value = (field.select_one("[selected]") or field.option or {}).get("value", "")
        elif field.get("type") in ("checkbox", "radio", "file"):
            value = field.get("value", "on") if field.has_attr("checked") else None
        else:
            value = field.get("value", field.text)
        if value is not None:
            values.setdefault(field["name"], []).append(value)
    return values
