"""Telling trouble that passes (the database is away, the disk is full) from a fault in the work."""

import errno
import sqlite3
import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection

from seeding.errors import InputError

_SQLITE_CODES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
}
# SQLSTATE classes: connection, deadlock, resources, shutdown; blank if the server never answered.
_POSTGRES_CLASSES = {"08", "40", "53", "57", ""}
PATIENCE_SECONDS = 60


class Outage(Exception):
    """A base for our own errors that tell of such trouble."""


def is_outage(error: BaseException) -> bool:
    if isinstance(error, Outage):
        return True
    if isinstance(error, OperationalError):
        cause = error.__cause__
        if code := getattr(cause, "sqlite_errorcode", 0):
            return code & 0xFF in _SQLITE_CODES
        return (getattr(cause, "sqlstate", None) or "")[:2] in _POSTGRES_CLASSES
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if isinstance(error, InputError) and error.__cause__:  # which only words its cause for the user
        return is_outage(error.__cause__)
    return isinstance(error, InterfaceError)


def persist(write: Callable[[], object]) -> None:
    """Keep trying a write whose loss would mean doing work again. Any lock may be gone by then."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            write()
            return
        except Exception as error:
            if not is_outage(error) or time.monotonic() > deadline:
                raise
        connection.close_if_unusable_or_obsolete()
        time.sleep(0.2)
