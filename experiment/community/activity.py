"""Counting how tags are used. Counts gather in each process, and a thread writes them."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache

from crawlerdetect import CrawlerDetect
from django.conf import settings
from django.db import close_old_connections, connection, transaction
from django.http import HttpRequest
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.community.models import Activity

logger = logging.getLogger(__name__)

Cell = tuple[date, str, str, str, bool]  # day, key, kind, member, prompted

# Reached only while the database is away. Counts that would need a further cell are then dropped.
MOST_CELLS = 200_000
# PostgreSQL cannot index much more, and one such key would fail every flush.
_KEY_BYTES = 2000
_PURPOSE_HEADERS = ("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz")
_ADD = f"""
    INSERT INTO {Activity._meta.db_table} AS held
        (dataset_id, day, key, kind, member, prompted, count) VALUES (%s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (dataset_id, day, key, kind, member, prompted)
    DO UPDATE SET count = held.count + excluded.count
"""

_waiting: Counter[tuple[int, Cell]] = Counter()
_lock, _flushing = threading.Lock(), threading.Lock()
_writer: threading.Thread | None = None


def note(
    request: HttpRequest,
    dataset_id: int,
    kind: str,
    keys: Iterable[str],
    member: str = "",
    prompted: bool = False,
) -> None:
    """Count one use of each of these tags, if a person made the request."""
    if not from_a_person(request):
        return
    day, kind = timezone.now().date(), Activity.Kind(kind).value
    usable = [key for key in keys if key and "\0" not in key and len(key.encode()) <= _KEY_BYTES]
    with _lock:
        for key in usable:
            cell = dataset_id, (day, key, kind, member, prompted)
            if len(_waiting) < MOST_CELLS or cell in _waiting:
                _waiting[cell] += 1
        _start_writer()


def from_a_person(request: HttpRequest) -> bool:
    purpose = " ".join(request.headers.get(name, "") for name in _PURPOSE_HEADERS).lower()
    return not (
        request.method == "HEAD"
        or any(word in purpose for word in ("prefetch", "prerender", "preview"))
        or is_crawler(request.headers.get("User-Agent", "")[:500])
    )


@lru_cache(maxsize=2048)
def is_crawler(agent: str) -> bool:
    return bool(CrawlerDetect().is_crawler(agent))


def flush() -> None:
    """Write this process's counts. They leave the buffer only once they are stored."""
    with _flushing:
        with _lock:
            taken = _waiting.copy()
        if not taken:
            return
        if len(taken) >= MOST_CELLS:
            logger.warning("The buffer of usage counts is full, so some use goes uncounted.")
        with transaction.atomic():
            existing = Dataset.objects.filter(pk__in={pk for pk, _ in taken}).order_by("pk")
            for dataset_id in existing.values_list("pk", flat=True):
                add(dataset_id, {cell: n for (pk, cell), n in taken.items() if pk == dataset_id})
        with _lock:
            _waiting.subtract(taken)
            for cell in taken:
                if not _waiting[cell]:
                    del _waiting[cell]


def discard() -> None:
    """Forget the counts that are not yet written."""
    with _flushing, _lock:
        _waiting.clear()


def add(dataset_id: int, counts: Mapping[Cell, int]) -> None:
    """Add to the stored counts now, within the caller's transaction."""
    # In one order, so that two writers cannot deadlock.
    rows = [(dataset_id, *cell, count) for cell, count in sorted(counts.items()) if count]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)


def _start_writer() -> None:
    global _writer
    if settings.USAGE_FLUSH_SECONDS and not (_writer and _writer.is_alive()):
        _writer = threading.Thread(target=_keep_writing, name="usage", daemon=False)
        _writer.start()


def _keep_writing() -> None:
    # Python waits for this thread even in a server's child process, where `atexit` does not run.
    main, running = threading.main_thread(), True
    while running:
        main.join(settings.USAGE_FLUSH_SECONDS)
        running = main.is_alive()
        try:
            flush()
        except Exception:
            logger.exception("Usage counts could not be written, and wait for the next try")
        close_old_connections()
    connection.close()
