"""Compiling a loop with numba. Importing this loads it."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The machine code is kept for the next process, if there is a folder to keep it in."""

    def compile_loop(loop: Callable[..., Any]) -> Callable[..., Any]:
        try:
            return numba.njit(nogil=True, cache=True, **options)(loop)
        except RuntimeError:  # as in a read-only installation, for a user with no home
            return numba.njit(nogil=True, **options)(loop)

    return compile_loop
