"""Whether everything that the server depends on works. Only the log says what does not."""

import logging
import secrets
import time
from functools import cache, lru_cache

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

logger = logging.getLogger(__name__)

# Anyone may ask, so an answer is reused for this long.
FRESH_SECONDS = 2


def is_ready() -> bool:
    return _is_ready(time.monotonic() // FRESH_SECONDS)


@lru_cache(maxsize=1)
def _is_ready(period: float) -> bool:
    checks = {"the database": _check_database, "storage": _check_storage, "Redis": _check_redis}
    for part, check in checks.items():
        try:
            check()
        except Exception as error:  # each driver has errors of its own
            logger.warning("Not ready, because of %s: %s", part, error)
            return False
    return True


def _check_database() -> None:
    if _migrations() - MigrationRecorder(connection).applied_migrations().keys():
        raise RuntimeError("it lacks this release's migrations. Run `tagseed migrate`.")


@cache
def _migrations() -> frozenset[tuple[str, str]]:
    return frozenset(MigrationLoader(None).graph.leaf_nodes())


def _check_storage() -> None:
    name = f"probe-{secrets.token_hex(4)}"
    try:
        default_storage.save(name, ContentFile(b"ready"))
    finally:
        default_storage.delete(name)


def _check_redis() -> None:
    if settings.REDIS_URL:
        from redis import Redis

        with Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None) as redis:
            redis.ping()
