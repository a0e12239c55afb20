"""Starting, watching and stopping the web server and its worker."""

import os
import signal
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from http.client import HTTPConnection

from django.conf import settings
from django.db import connections

from experiment.storage import files
from seeding.errors import InputError

_PYTHON = [sys.executable, "-P"]  # -P: the current folder must not shadow our packages
_APPLICATION = "experiment.project.tethered_wsgi:application"
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    parser.add_argument("--port", type=int, default=8000)


def claim_address(host: str, port: int) -> None:
    """Check that the port is free, and make links follow it unless TAGSEED_URL says otherwise."""
    if not 0 < port < 65536:
        raise InputError(f"There is no port {port}. Choose one from 1 to 65535.")
    try:
        # The server itself would quietly share the port with an earlier one.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port."
        ) from error
    if not os.environ.get("TAGSEED_URL"):
        name = _WILDCARDS.get(host, host)
        url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        settings.TAGSEED_URL = os.environ["TAGSEED_URL"] = url


def serve(
    host: str, port: int, *, with_worker: bool, when_ready: Callable[[], None], processes: int = 1
) -> None:
    """Run until interrupted. The worker is a process, since a job in a thread slows pages."""
    files.check()
    files.keep_tidy()
    connections.close_all()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    web = [*_PYTHON, "-m", "granian", "--interface=wsgi", _APPLICATION]
    web += [f"--host={host}", f"--port={port}", "--log-level=warning", "--respawn-failed-workers"]
    web += [f"--workers={processes}", "--blocking-threads=4", "--workers-kill-timeout=5"]
    web += [f"--working-dir={settings.TAGSEED_HOME}"]
    work = [*_PYTHON, "-c", "from experiment.project.cli import main; main()", "worker"]
    work += [f"--parent={os.getpid()}"]

    # Granian looks for the application in the folder where it starts, whatever -P says.
    server = subprocess.Popen(
        web, stdin=subprocess.PIPE, process_group=0, cwd=settings.TAGSEED_HOME
    )
    worker = subprocess.Popen(work) if with_worker else None
    try:
        while server.poll() is None and not _answers(_WILDCARDS.get(host, host), port):
            time.sleep(0.1)
        if server.poll() is None:
            when_ready()
        while server.poll() is None:
            time.sleep(1)
            if worker and worker.poll() is not None:
                worker = subprocess.Popen(work)
        raise InputError("The web server stopped. Its last words are above.")
    except KeyboardInterrupt:
        pass
    finally:
        for child in filter(None, (server, worker)):
            child.terminate()
        for child in filter(None, (server, worker)):
            try:
                child.wait(10)
            except subprocess.TimeoutExpired:
                child.kill()


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=10)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
