"""How long work tells its caller where it is. The caller may raise from the call to cancel."""

from collections.abc import Callable

# Called with the share done, from 0 to 1, and what is happening now.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """For callers that do not watch."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Let a step report 0 to 1 while it fills only its part of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
