"""Reading the operator's settings strictly, so that a slip is a message and not a surprise."""

import os
import re
import secrets
from email.utils import formataddr, parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from experiment.hosts import is_loopback

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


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


def secret_key(path: Path) -> str:
    """Generated on first use and kept."""
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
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


def proxies() -> list[IPv4Network | IPv6Network]:
    """Whose word about a client's address is believed."""
    given = os.environ.get("TAGSEED_PROXIES", "").strip() or "127.0.0.1, ::1"
    parts = [] if given == "none" else given.replace(",", " ").split()
    try:
        networks = [ip_network(part) for part in parts]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"TAGSEED_PROXIES: {error}. Give addresses or networks, such as "
            "10.0.0.5,172.30.0.0/24, or none."
        ) from error
    if any(network.prefixlen == 0 for network in networks):
        raise ImproperlyConfigured(
            "TAGSEED_PROXIES would let anyone choose their own address. Name only your proxies."
        )
    return networks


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
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "PRAGMA secure_delete=ON",
        },
    }


def bucket() -> dict[str, Any]:
    """STORAGE_URL as django-storages' options; empty if files are kept in the home."""
    if not (given := os.environ.get("STORAGE_URL", "").strip()):
        return {}
    # The message never repeats the setting, which holds a secret.
    malformed = ImproperlyConfigured(
        "STORAGE_URL must look like s3://KEY:SECRET@BUCKET?region=eu-west-1 or "
        "s3://KEY:SECRET@BUCKET/FOLDER?endpoint=https://s3.example.org. "
        "Percent-encode any / ? # or @ in the key and secret."
    )
    try:
        url = urlsplit(given)
        options = dict(parse_qsl(url.query, strict_parsing=True))
        endpoint, region = options.pop("endpoint", None), options.pop("region", "us-east-1")
        name, folder = url.netloc.rpartition("@")[2], url.path.strip("/")
    except ValueError:
        raise malformed from None
    well_formed = (
        re.fullmatch(r"[\w.-]{3,63}", name, re.ASCII)
        and re.fullmatch(r"(\w[\w.-]*(/|$))*", folder, re.ASCII)
        and re.fullmatch(r"[a-zA-Z0-9]+(-[a-zA-Z0-9]+)*", region)
        and (not endpoint or re.fullmatch(r"https?://[][a-zA-Z0-9.:-]+(/[\w./-]*)?", endpoint))
    )
    if url.scheme != "s3" or options or not (well_formed and url.username and url.password):
        raise malformed
    return {
        "bucket_name": name,
        "location": folder,
        "access_key": unquote(url.username),
        "secret_key": unquote(url.password),
        # Whatever the environment holds of these is for other keys.
        "security_token": None,
        "session_profile": None,
        "endpoint_url": endpoint,
        "region_name": region,
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://127.0.0.1:6379/0.")
    return url


def mail_server() -> dict[str, Any]:
    """EMAIL_URL in parts. Its `url` has no credentials, and is blank if there is no server."""
    given = os.environ.get("EMAIL_URL", "").strip()
    # The message never repeats the setting, which may hold a password.
    malformed = ImproperlyConfigured(
        "EMAIL_URL must look like smtp://127.0.0.1:2525, smtp+tls://USER:PASSWORD@HOST:587 or "
        "smtps://USER:PASSWORD@HOST:465. Percent-encode any / ? # or @ in the user and password, "
        "which must be ASCII."
    )
    try:
        url = urlsplit(given or "smtp://localhost")
        port = SMTP_PORTS[url.scheme] if url.port is None else url.port
        host = (url.hostname or "").encode("idna").decode()
    except (KeyError, ValueError):
        raise malformed from None
    user, password = unquote(url.username or ""), unquote(url.password or "")
    extras = url.path.strip("/") or url.query or url.fragment
    if url.scheme not in SMTP_PORTS or extras or not port or not re.fullmatch(r"[\w.:-]+", host):
        raise malformed
    if bool(user) != bool(password) or not (user + password).isascii():
        raise malformed
    if password and url.scheme == "smtp" and not is_loopback(host):
        raise ImproperlyConfigured(
            "EMAIL_URL would send its password unencrypted. Begin it with smtp+tls:// or smtps://."
        )
    return {
        "url": given and f"{url.scheme}://{url.netloc.rpartition('@')[2]}",
        "scheme": url.scheme,
        "host": host,
        "port": port,
        "user": user,
        "password": password,
    }


def mail_sender(server: str, site: str) -> str:
    """Blank if EMAIL_FROM is needed and missing: a provider takes only senders that it knows."""
    given = os.environ.get("EMAIL_FROM", "").strip()
    if not given:
        named = re.search(r"\.[a-z][a-z0-9-]*$", site) and site.isascii()
        return f"tagseed@{site if named else 'localhost'}" if is_loopback(server) else ""
    name, address = parseaddr(given)
    one_address = re.fullmatch(r"[\w.+'=-]+@[\w.-]+", address, re.ASCII)
    if not (one_address and given.isprintable() and given.endswith((address, f"<{address}>"))):
        raise ImproperlyConfigured(
            f"EMAIL_FROM is {given!r}. Give one address, such as lab@example.org or "
            "'The tagging lab <lab@example.org>'. Put a name with a comma in double quotes."
        )
    return formataddr((name, address))


def webhook_secret() -> str:
    secret = os.environ.get("EMAIL_WEBHOOK_SECRET", "")
    if secret and not re.fullmatch(r"[\w-]+:[\w-]{16,}", secret, re.ASCII):
        raise ImproperlyConfigured(
            "EMAIL_WEBHOOK_SECRET must look like NAME:PASSWORD, in letters and digits, with 16 or "
            "more in the password."
        )
    return secret
