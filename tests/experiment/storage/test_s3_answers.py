"""Answers that Amazon documents and SeaweedFS never gives, from a loopback stand-in."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.files.base import ContentFile

from experiment.outages import is_outage
from experiment.storage import files
from experiment.storage.base import StorageError
from experiment.storage.files import storage


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = self.command if "Authorization" in self.headers else "stranger"
        self.server.asked.append(asked)
        status, code, headers = self.server.answers[asked]
        body = f"<Error><Code>{code}</Code></Error>" if code and self.command != "HEAD" else ""
        self.send_response(status)
        for header in ({"Content-Length": len(body), "Connection": "close"} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    do_GET = do_HEAD = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def amazon(use_url, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        server.answers = {"PUT": (200, "", {}), "DELETE": (204, "", {}), "stranger": (403, "", {})}
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        use_url(f"s3://key:hush@lab?endpoint=http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "code", "advice", "passes"),
    [
        (503, "SlowDown", "Try again", True),
        (400, "RequestTimeout", "Try again", True),
        (409, "OperationAborted", "Try again", True),
        (403, "RequestTimeTooSkewed", "clock is wrong", False),
        (403, "AccessDenied", "Check the bucket", False),
    ],
)
def test_jobs_wait_out_only_what_may_pass(amazon, status, code, advice, passes):
    amazon.answers["PUT"] = (status, code, {})
    with pytest.raises(StorageError, match=advice) as failure:
        storage.save("photos/1/a.jpg", ContentFile(b"photo"))
    assert is_outage(failure.value) == passes


def test_a_key_that_may_not_list_is_not_told_that_a_file_is_missing(amazon):
    amazon.answers["HEAD"] = (403, "", {})
    for ask in (storage.exists, storage.read):
        with pytest.raises(StorageError, match="may list"):
            ask("secret-key")


def test_a_file_replaced_between_its_parts_is_an_outage(amazon):
    amazon.answers["HEAD"] = (200, "", {"Content-Length": 9 * 2**20, "ETag": '"first"'})
    amazon.answers["GET"] = (412, "PreconditionFailed", {})
    with pytest.raises(StorageError, match="changed as it was read") as failure:
        storage.read("studies/1/export.zip")
    assert is_outage(failure.value)


def test_a_busy_bucket_is_not_taken_for_a_private_one(amazon):
    amazon.answers["stranger"] = (503, "SlowDown", {})
    with pytest.raises(StorageError, match="answered 503"):
        files.check()
    assert amazon.asked == ["PUT", "stranger", "stranger", "stranger", "DELETE"]


def test_a_bucket_that_keeps_deleted_files_is_refused(amazon):
    marker = {"x-amz-delete-marker": "true", "x-amz-version-id": "null"}
    amazon.answers["DELETE"] = (204, "", marker)
    files.check()

    marker["x-amz-version-id"] = "3HL4kqtJlcpX"
    with pytest.raises(StorageError, match="keeps versions"):
        files.check()
