"""Reading the operator's settings strictly, so that a slip is a message and not a surprise."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]


def home() -> Path:
    given = os.environ.get("TAGSEED_HOME")
    folder = Path(given).expanduser().resolve() if given else platformdirs.user_data_path("tagseed")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its journals the database's permissions, so this keeps them private too.
        if not (folder / "tagseed.sqlite3").exists() and not os.environ.get("DATABASE_URL"):
            (folder / "tagseed.sqlite3").touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder}: {error.strerror}. Set TAGSEED_HOME to a folder you can write to."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """Generated on first use and kept."""
    path = folder / "secret-key"
    if not path.exists():
        with FileLock(folder / "setup.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text().strip()


def public_url() -> SplitResult:
    given = os.environ.get("TAGSEED_URL") or "http://127.0.0.1:8000"
    url = urlsplit(given.rstrip("/"))
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
        raise ImproperlyConfigured(
            f"TAGSEED_URL is {given!r}. Give a scheme and a host with no path, "
            "such as https://study.example.org."
        )
    return url


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    if url.startswith(("postgres://", "postgresql://")):
        return {
            **environ.Env.db_url_config(url),
            "CONN_MAX_AGE": None,
            "CONN_HEALTH_CHECKS": True,
        }
    if url and not url.startswith("sqlite:///"):
        raise ImproperlyConfigured(
            "DATABASE_URL must begin with postgresql:// or sqlite:///. "
            "Leave it unset for the embedded database."
        )
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": environ.Env.db_url_config(url)["NAME"] if url else str(folder / "tagseed.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN; a reader that turned writer would fail at once instead.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://127.0.0.1:6379/0.")
    return url
