"""The application as `serve` runs it: however `serve` ends, the web server gives up its port.

`serve` makes the server a process group, and holds the other end of its standard input.
"""

import os
import signal
import threading
import time
from importlib import import_module

from experiment.project.wsgi import application

__all__ = ["application"]

_GRACE_SECONDS = 5


def _end_with_serve() -> None:
    os.read(0, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


threading.Thread(target=_end_with_serve, daemon=True).start()
import_module("experiment.project.warming").start()  # its models need Django to be set up first
