"""The worker process: it takes jobs from Redis if there is one, and otherwise from the table.

Mail has a lane of its own: a thread, which always reads the table.
"""

import logging
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import close_old_connections, connection
from django.utils.module_loading import import_string

from experiment.jobs import queue, runner
from experiment.limits.counting import clear_old_counters
from experiment.outages import is_outage
from seeding.errors import InputError

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1  # a researcher may be waiting
MAIL_POLL_SECONDS = 0.5
SWEEP_SECONDS = 2
FIRST_CHORE_SECONDS = 60  # so that a worker that has just started sees to its jobs first
CHORE_SECONDS = 3600
# For a round of mail to end, so that stopping leaves no message uncertain.
MAIL_GRACE_SECONDS = 8


def work(parent: int | None = None) -> None:
    """Run until told to stop, or until the process `parent` has gone."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stopping = threading.Event()
    threading.Thread(target=_keep_sweeping, args=[parent, stopping], daemon=True).start()
    threading.Thread(target=_keep_doing_chores, args=[stopping], daemon=True).start()
    mail = threading.Thread(
        target=_work_from_table, args=[stopping], kwargs={"mail": True}, daemon=True
    )
    mail.start()
    try:
        if settings.REDIS_URL:
            _work_from_redis(stopping)
        else:
            _work_from_table(stopping, mail=False)
    finally:
        stopping.set()
        mail.join(MAIL_GRACE_SECONDS)


def load_libraries() -> None:
    """Nearly every job needs them, so the researcher who asks for the first need not wait."""
    for name in ("duckdb", "pandas", "scipy.sparse"):
        import_module(name)


def sweep() -> None:
    """Bring back jobs whose worker died or whose queue entry was lost."""
    runner.recover_abandoned()
    queue.announce()
    clear_old_counters()


def _keep_sweeping(parent: int | None, stopping: threading.Event) -> None:
    while not stopping.is_set():
        if parent not in (None, os.getppid()):
            os.kill(os.getpid(), signal.SIGTERM)
            break
        with _surviving_errors():
            sweep()
        stopping.wait(SWEEP_SECONDS)
    connection.close()


def do_chores() -> None:
    """The hourly clearing up that settings.CHORES lists."""
    for chore in settings.CHORES:
        with _surviving_errors():
            import_string(chore)()


def _keep_doing_chores(stopping: threading.Event) -> None:
    """In a thread of their own, so that a slow bucket does not hold up the sweep."""
    pause = FIRST_CHORE_SECONDS
    while not stopping.wait(pause):
        do_chores()
        connection.close()
        pause = CHORE_SECONDS


def _work_from_table(stopping: threading.Event, *, mail: bool) -> None:
    while not stopping.is_set():
        with _surviving_errors():
            if job_id := queue.first_due(mail=mail):
                runner.run(job_id)
            else:
                time.sleep(MAIL_POLL_SECONDS if mail else POLL_SECONDS)
    connection.close()


def _work_from_redis(stopping: threading.Event) -> None:
    import django_rq
    from redis import RedisError
    from rq import SimpleWorker
    from rq.serializers import JSONSerializer

    # A simple worker, as forking for each job would import the numerical libraries each time.
    class Worker(SimpleWorker):
        max_connection_wait_time = SWEEP_SECONDS

        def subscribe(self) -> None:
            """Cancelling goes through the table, and RQ's listener can delay a stop by a minute."""

        def execute_job(self, *entry: Any) -> None:
            close_old_connections()
            super().execute_job(*entry)

        def request_stop(self, signum: int, frame: Any) -> None:
            stopping.set()
            super().request_stop(signum, frame)

    carrier = django_rq.get_queue(settings.JOB_QUEUE)
    try:
        carrier.connection.ping()
    except RedisError as error:
        raise InputError(f"Cannot reach Redis; see REDIS_URL. {error}") from error
    # RQ waits for Redis only between jobs. If it goes away at any other time, the worker quits.
    while not stopping.is_set():
        try:
            worker = Worker([carrier], connection=carrier.connection, serializer=JSONSerializer)
            worker.work(logging_level="WARNING")
        except RedisError as error:
            logger.warning("Redis is away: %s", error)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        stopping.wait(1)


@contextmanager
def _surviving_errors() -> Iterator[None]:
    """Log any error and carry on, as a thread that ended would leave the worker half alive."""
    try:
        yield
    except Exception as error:
        logger.warning("The worker will try again: %s", error, exc_info=not is_outage(error))
        connection.close()
        time.sleep(1)
