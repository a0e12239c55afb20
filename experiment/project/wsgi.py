import os
import threading
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

from experiment.project.logs import log_everything

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "experiment.project.settings")
log_everything()
_django = get_wsgi_application()

# Threads that pass the interpreter to and fro at every query take twice the CPU that they need in
# turn, so participants' requests queue. Nothing relies on it, and a slow one is not waited for.
_turn = threading.Lock()
_PATIENCE_SECONDS = 0.05


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    # A proxy on this machine that does not name the scheme would be sent to https for ever.
    # The header counts only when TAGSEED_URL is https.
    if environ.get("REMOTE_ADDR") in ("127.0.0.1", "::1"):
        environ.setdefault("HTTP_X_FORWARDED_PROTO", "https")
    has_turn = environ["PATH_INFO"].startswith("/s/") and _turn.acquire(timeout=_PATIENCE_SECONDS)
    try:
        return _django(environ, start_response)
    finally:
        if has_turn:
            _turn.release()
