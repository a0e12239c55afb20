"""Requests to version 3 of TMDB's API. No error raised here holds the key or an address."""

import json
import re
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from django.conf import settings
from django.utils.http import parse_http_date_safe

from seeding.errors import InputError

# TMDB puts its limit at about 40.
REQUESTS_A_SECOND = 20
TIMEOUT_SECONDS = 10
UNSTATED_WAIT_SECONDS = 10
LONGEST_WAIT_SECONDS = 24 * 3600
# TMDB's own codes, from the body of an error.
_SUSPENDED, _NO_SUCH_THING = (10, 31, 45), (6, 34, 44)
_API_KEY = re.compile(r"[0-9a-fA-F]{32}")
_READ_TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)


class KeyRefused(InputError):
    pass


class Fault(Exception):
    """A failure that may pass."""


class Throttled(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = min(max(seconds, 1), LONGEST_WAIT_SECONDS)


def switched_on() -> bool:
    return settings.TAGSEED_TMDB_URL.startswith(("https://", "http://"))


class Client:
    """Threads may share one. Once it is throttled it sends nothing more."""

    def __init__(self, key: str) -> None:
        if not switched_on():
            raise InputError("TMDB is switched off. Ask the operator to unset TAGSEED_TMDB_URL.")
        if not _API_KEY.fullmatch(key) and not _READ_TOKEN.fullmatch(key):
            raise InputError(
                "That is neither an API key (32 letters and digits) nor a read access token "
                "(which starts with eyJ). Copy one, whole, from your TMDB settings."
            )
        self._key = key
        self._turn = threading.Lock()
        self._next_at = 0.0
        self._throttled: Throttled | None = None

    def check_key(self) -> None:
        try:
            accepted = self._get("authentication").get("success")
        except Throttled as wait:
            raise InputError(f"TMDB is busy. Try again in {wait.seconds:.0f} s.") from None
        except Fault as fault:
            raise InputError(f"{fault}, so the key was not checked. Try again later.") from None
        if not accepted:
            raise InputError("That was not TMDB's answer. Ask the operator about TAGSEED_TMDB_URL.")

    def movie(self, tmdb: int) -> dict[str, Any]:
        return self._get(f"movie/{tmdb}", append_to_response="credits")

    def find(self, imdb: str) -> dict[str, Any]:
        return self._get(f"find/tt{imdb}", external_source="imdb_id")

    def _get(self, path: str, **query: str) -> dict[str, Any]:
        """Empty if TMDB has no such thing."""
        if _API_KEY.fullmatch(self._key):
            query["api_key"] = self._key
        address = f"{settings.TAGSEED_TMDB_URL.rstrip('/')}/{path}?{urlencode(query)}"
        request = Request(address, headers={"Accept": "application/json", "User-Agent": "tagseed"})
        if "api_key" not in query:
            request.add_unredirected_header("Authorization", f"Bearer {self._key}")
        self._wait_for_turn()
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                answer = json.load(response)
        except HTTPError as error:
            code = _own_code(error)
            # A proxy's 404 says nothing about the film, whose tile must not be emptied for it.
            if code in _NO_SUCH_THING:
                return {}
            raise self._meaning_of(error, code) from None
        except (OSError, HTTPException):
            raise Fault("TMDB could not be reached") from None
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or not answer or answer.get("success") is False:
            raise Fault("TMDB's answer could not be read")
        return answer

    def _wait_for_turn(self) -> None:
        with self._turn:
            time.sleep(max(0, self._next_at - time.monotonic()))
            self._next_at = time.monotonic() + 1 / REQUESTS_A_SECOND
        if self._throttled:
            raise self._throttled

    def _meaning_of(self, error: HTTPError, code: object) -> Exception:
        if code in _SUSPENDED:
            return KeyRefused("TMDB has suspended the key's account. Ask TMDB, or use another.")
        if error.code == HTTPStatus.UNAUTHORIZED:
            return KeyRefused("TMDB refused the key. Copy it afresh from your TMDB settings.")
        offline = error.code == HTTPStatus.SERVICE_UNAVAILABLE and "Retry-After" in error.headers
        if error.code == HTTPStatus.TOO_MANY_REQUESTS or offline:
            self._throttled = Throttled(_seconds(error.headers.get("Retry-After", "")))
            return self._throttled
        if error.code == HTTPStatus.NOT_FOUND and code is None:
            return Fault("TMDB's API was not at its address, TAGSEED_TMDB_URL")
        return Fault(f"TMDB answered with error {error.code}")


def _own_code(error: HTTPError) -> object:
    """None if the answer came from a proxy, and not from the API."""
    with error, suppress(OSError, HTTPException, ValueError, AttributeError):
        return json.loads(error.read(4096)).get("status_code")
    return None


def _seconds(retry_after: str) -> float:
    """The header holds either seconds or a date."""
    if retry_after.isdecimal():
        return int(retry_after)
    date = parse_http_date_safe(retry_after)
    return date - time.time() if date else UNSTATED_WAIT_SECONDS
