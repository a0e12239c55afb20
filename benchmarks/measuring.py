"""Timing and printing, the same in every benchmark."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


def show(name: str, figure: str) -> None:
    print(f"{name:<62}{figure:>14}", flush=True)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    show(name, f"{time.perf_counter() - start:.3f} s")
