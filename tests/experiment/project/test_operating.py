import gzip
import logging
import os
import subprocess
import sys
from smtplib import SMTPRecipientsRefused

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.templatetags.static import static

from experiment.accounts.first_account import first_account_link
from experiment.project import readiness, static_addresses
from experiment.project.logs import RedactingFormatter, redact
from tests.installation import free_port

TOKEN = "0123456789abcdef" * 2


@pytest.fixture
def ask(client, db):
    def ask(path):
        readiness._is_ready.cache_clear()
        response = client.get(path)
        return response.status_code, response.text

    return ask


def test_a_sound_server_is_alive_and_ready(ask):
    assert ask("/healthz") == ask("/readyz") == (200, "ok\n")


@pytest.mark.parametrize("part", ["the database", "storage", "Redis"])
def test_only_the_log_says_why_it_is_not_ready(ask, part, settings, tmp_path, caplog):
    if part == "the database":
        MigrationRecorder(connection).migration_qs.filter(app="studies").delete()
    elif part == "storage":
        (tmp_path / "file").touch()
        settings.TAGSEED_HOME = tmp_path / "file"
    else:
        settings.REDIS_URL = f"unix://{tmp_path}/no-redis"
    assert ask("/readyz") == (503, "not ready\n")
    assert f"because of {part}" in caplog.text
    assert ask("/healthz") == (200, "ok\n")


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        *((f"Not Found: /{kind}/01234567", "0123") for kind in ("s", "join", "unsubscribe")),
        (f"Not Found: /mangled{TOKEN[:16]} {TOKEN[16:].upper()}", "6789"),
        ("Forbidden: /admin/reset/MQ/cxyz12-abc/", "cxyz12"),
        ("Forbidden: /site/films/welcome/0123", "0123"),
        (f"tagseed_{TOKEN * 2}", "0123"),
        ("GET /3/movie/1?api_key=sesame failed", "sesame"),
        ("Authorization: Bearer eyJhbGci.sesame", "sesame"),
        ("redis://:sesame@redis:6379/0", "sesame"),
        (repr(SMTPRecipientsRefused({"o'neil+x@lab.org": (550, b"<o'neil+x@lab.org>")})), "neil"),
        ("Not Found: /zoë%40bücher.example", "zo"),
        ('550 "ann lee"@lab.org', "ann"),
        ("from 203.0.113.9:5000", "113"),
        ("from [2001:db8::7]:5000", "db8"),
        ("null value\nDETAIL:  Failing row contains (1, Dear\nAnn Lee).", "Ann"),
    ],
)
def test_the_log_hides(line, secret):
    assert secret not in redact(line)


def test_the_log_keeps_what_an_operator_needs():
    line = '2027-01-02 16:48:13,120 Job 12 failed at 127.0.0.1:5432, File "/a/b.py", line 3'
    assert redact(line) == line


def test_the_first_accounts_link_and_a_refused_row_stay_out_of_a_traceback(db, caplog):
    caplog.handler.setFormatter(RedactingFormatter())
    link = first_account_link()
    User.objects.create(username="Ann Lee")
    with pytest.raises(IntegrityError) as caught, transaction.atomic():
        User.objects.create(username=User.objects.get().username)
    logging.getLogger("rq.worker").error("At %s", link, exc_info=caught.value)
    assert "IntegrityError" in caplog.text
    assert link.split("/")[-2] not in caplog.text
    assert "Ann" not in caplog.text


SERVER = """
import logging, sys, threading, warnings
from wsgiref.util import setup_testing_defaults
from granian.log import LogLevels, configure_logging
configure_logging(LogLevels.warning)
from experiment.project.wsgi import application
from django.core.management import call_command
from rq.logutils import setup_loghandlers

call_command("check", deploy=True, fail_level="WARNING")
def get(path, peer, **headers):
    environ = {"PATH_INFO": path, "REMOTE_ADDR": peer, **headers}
    setup_testing_defaults(environ)
    application(environ, lambda status, sent: print(status[:3], dict(sent).get("Location")))
get("/", "127.0.0.1")
get("/", "127.0.0.1", HTTP_X_FORWARDED_PROTO="http")
get("/", "192.0.2.1")
get("/", "192.0.2.1", HTTP_X_FORWARDED_PROTO="https")
get("/healthz", "192.0.2.1")

setup_loghandlers("WARNING")
for name in ("_granian", "rq.worker"):
    logging.getLogger(name).error(sys.argv[1])
warnings.warn(sys.argv[1])
thread = threading.Thread(target=int, args=[sys.argv[1]])
thread.start(), thread.join()
int(sys.argv[1])
"""


def test_behind_tls_the_checks_pass_and_every_output_is_redacted(tmp_path):
    url = f"https://localhost:{free_port()}"
    env = os.environ | {"TAGSEED_URL": url, "TAGSEED_HOME": str(tmp_path), "DATABASE_URL": ""}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, "-c", SERVER, "ann@lab.org"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    checked, *answers = done.stdout.splitlines()
    assert "no issues" in checked
    assert answers == ["200 None", f"301 {url}/", f"301 {url}/", "200 None", "200 None"]
    assert done.stderr.count("[hidden]") == 5
    assert "lab.org" not in done.stderr


def test_static_text_is_compressed_for_browsers_that_take_it(client, db):
    url, browser = "/static/participant.css", {"accept-encoding": "gzip, deflate, br"}
    plain, packed = client.get(url).getvalue(), client.get(url, headers=browser)
    assert gzip.decompress(packed.content) == plain
    assert (packed["Content-Encoding"], packed["Vary"]) == ("gzip", "Accept-Encoding")
    assert int(packed["Content-Length"]) == len(packed.content) < len(plain)
    assert packed["Content-Type"].startswith("text/css")
    assert client.get(url, headers=browser | {"if-none-match": packed["ETag"]}).status_code == 304
    assert client.get(url, headers=browser | {"range": "bytes=0-9"}).getvalue() == plain[:10]
    assert client.get(url, headers={"accept-encoding": "gzip;q=0"}).getvalue() == plain
    assert client.head(url, headers=browser).status_code == 200


def test_a_static_files_address_changes_with_its_content(client, db, settings, tmp_path):
    script = BeautifulSoup(client.get("/").text, "html.parser").script["src"]
    assert script == static("participant.js")
    assert client.get(script).status_code == 200
    settings.STATICFILES_DIRS = [tmp_path]
    (tmp_path / "participant.js").write_text("// the next release")
    static_addresses._version.cache_clear()
    upgraded = static("participant.js")
    static_addresses._version.cache_clear()
    assert upgraded != script
    assert upgraded.startswith("/static/participant.js?v=")
