"""Elapsed time, CPU time and peak memory of other processes."""

import resource
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from itertools import count
from subprocess import Popen
from threading import Event

import psutil
import psycopg

_SAMPLE_SECONDS = 0.02
_SAMPLES_A_LISTING = 10  # listing a process's children costs far more than reading their memory


@contextmanager
def measured(started: list[Popen], database: int | None = None) -> Iterator[dict[str, float]]:
    """Gives the figures of these processes and all below them; the list may grow meanwhile.

    The CPU time of the process `database` and its children is added, but not their memory, which
    is mostly shared.
    """

    def running() -> list[int]:
        return [process.pid for process in started if process.returncode is None]

    def cpu() -> float:
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        living = cpu_seconds([*running(), *filter(None, [database])])
        return ended.ru_utime + ended.ru_stime + living

    figures, done = dict[str, float](), Event()
    with ThreadPoolExecutor(1) as sampler:
        peak = sampler.submit(_peak_bytes, running, done)
        before, start = cpu(), time.perf_counter()
        try:
            yield figures
            figures |= {"seconds": time.perf_counter() - start, "cpu": cpu() - before}
        finally:
            done.set()
    figures["megabytes"] = peak.result() / 1e6


def cpu_seconds(roots: Iterable[int]) -> float:
    """Children that have ended count too."""
    return _total(_trees(roots), lambda process: sum(process.cpu_times()[:4]))


def postgres_process(url: str) -> int:
    with psycopg.connect(url) as connection:
        address, session = connection.info.hostaddr, connection.info.backend_pid
        with suppress(psutil.NoSuchProcess):
            local = not address or ip_address(address).is_loopback
            if local and "postgres" in psutil.Process(session).name():
                return psutil.Process(session).ppid()
    raise SystemExit("PostgreSQL must run on this machine, outside containers, to count its CPU.")


def _peak_bytes(roots: Callable[[], list[int]], done: Event) -> float:
    peak, processes = 0.0, []
    for sample in count():
        if not processes or sample % _SAMPLES_A_LISTING == 0:
            processes = _trees(roots())
        peak = max(peak, _total(processes, lambda process: process.memory_info().rss))
        if done.wait(_SAMPLE_SECONDS):
            break
    return peak


def _trees(roots: Iterable[int]) -> list[psutil.Process]:
    found = []
    for pid in roots:
        with suppress(psutil.NoSuchProcess):
            found += [root := psutil.Process(pid), *root.children(recursive=True)]
    return found


def _total(processes: list[psutil.Process], figure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += figure(process)
    return total
