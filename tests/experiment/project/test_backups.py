import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from zipfile import ZipFile

import psycopg
import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import JSONField, Value
from django.utils import timezone

from experiment.api.models import Key
from experiment.campaigns import control, recipients, sending, status
from experiment.campaigns.after_restore import hold_mail
from experiment.campaigns.models import Message
from experiment.jobs.models import Job
from experiment.project.backups import archive, database, restoring
from experiment.project.backups.making import back_up
from experiment.project.backups.restoring import restore
from experiment.storage import secret_key
from experiment.storage.files import storage, stored_names
from experiment.studies import lifecycle
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from tests.installation import Installation
from tests.mailbox import Mailbox
from tests.services import Postgres

pytestmark = pytest.mark.django_db(transaction=True)

MOMENT = datetime(2026, 3, 1, 12, 30, 15, 123456, tzinfo=UTC)
AWKWARD = "tab\t, line\n, \\N, \\u0000, 'quotes\", %s, 😀"


@pytest.fixture(autouse=True)
def _alone(monkeypatch):
    """Earlier tests' threads may have left connections open."""
    monkeypatch.setattr(database, "take_over", lambda: True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def everything():
    tables = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }
    with connection.cursor() as cursor:
        rules = connection.introspection.get_constraints(cursor, Message._meta.db_table)
    tables["indexes and keys"] = sorted(map(repr, rules.values()))
    return tables | {name: storage.read(name) for name in stored_names()}


def job(**fields):
    return Job.objects.create(state="done", created_at=MOMENT, **fields)


def entries(path):
    with ZipFile(path) as file:
        found = {name: file.read(name) for name in file.namelist()}
    return json.loads(found.pop(archive.MANIFEST)), found


def rows_in(entry):
    return [row for line in entry.splitlines() for row in json.loads(line)]


def rewrite(path, manifest, found):
    with ZipFile(path, "w") as file:
        for name, content in (found | {archive.MANIFEST: json.dumps(manifest)}).items():
            file.writestr(name, content)


def test_an_older_backup_brings_back_every_table_and_file(study, admin_user, path):
    study.share_with([admin_user])
    hold_mail()  # as the restore will
    admin_user.user_permissions.add(Permission.objects.last())
    job(step=AWKWARD, share_done=0.1 + 0.2, arguments={AWKWARD: [2**62, 1e-7, None]})
    null = job(result=Value(None, JSONField()))
    storage.save("photos/1/a.jpg", ContentFile(b"before"))
    secret_key.agree()
    before = everything()

    call_command("migrate", "api", "zero", verbosity=0)  # as before the API was written
    try:
        back_up(path)
        assert Key._meta.db_table not in entries(path)[0]["tables"]
        study.participants.all().delete()
        since = job().pk
        storage.save("photos/1/a.jpg", ContentFile(b"after"))
        storage.save("photos/1/b.jpg", ContentFile(b"after"))
        with pytest.raises(InputError, match=r"already holds data.*--overwrite"):
            restore(path)
        restore(path, overwrite=True)
        assert everything() == before
    finally:
        call_command("migrate", verbosity=0)

    assert path.stat().st_mode & 0o777 == 0o600
    assert list(Job.objects.filter(result__isnull=False)) == [null]
    assert job().pk > since


def test_a_failure_at_the_last_moment_leaves_what_was_there(path, monkeypatch):
    for name in "ab":
        storage.save(f"photos/2/{name}.jpg", ContentFile(b"old"))
    back_up(path)
    job()
    storage.delete("photos/2/a.jpg")
    storage.save("photos/2/b.jpg", ContentFile(b"new"))
    before, save = everything(), restoring._Undoable.save

    def fill_up(self, name, content):
        save(self, name, content)
        if name == "photos/2/b.jpg":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(restoring._Undoable, "save", fill_up)
    with pytest.raises(InputError, match="No space left"):
        restore(path, overwrite=True)
    assert everything() == before


def test_a_row_that_points_at_nothing_is_refused(study, path):
    back_up(path)
    (manifest, found), before = entries(path), everything()
    entry = "tables/studies_wave.jsonl"
    manifest["checksums"][entry] = sha256().hexdigest()
    rewrite(path, manifest, found | {entry: b""})

    with pytest.raises(InputError, match=r"refuses a row.*studies_participant"):
        restore(path, overwrite=True)
    assert everything() == before


def test_mail_that_may_have_gone_waits_for_a_researcher(study, settings):
    invitation, reminder = control.campaigns_of(study)
    control.send_now(invitation)
    recipients.gather(invitation)
    first = invitation.messages.first()
    sent = {"state": "sent", "sent_at": timezone.now() - timedelta(days=1, hours=1)}
    Message.objects.filter(pk=first.pk).update(**sent)
    control.plan(reminder, None, None, days_after=1)

    result = hold_mail()

    assert (result["uncertain_messages"], result["paused_campaigns"]) == (4 + 1, 2)
    reminder.refresh_from_db()
    assert status.health(reminder)["problem"] == status.RESTORED
    with Mailbox() as box:
        settings.EMAIL_URL, settings.EMAIL_HOST, settings.EMAIL_PORT = (
            box.url,
            "127.0.0.1",
            box.port,
        )
        for campaign in (invitation, reminder):
            control.resume(campaign)
            assert not campaign.trouble
            sending.send_round(campaign)
        assert list(Message.objects.filter(state="sent")) == [first]
        control.send_again(invitation, invitation.messages.all())
        sending.send_round(invitation)
        assert status.totals(invitation)["sent"] == 5


def test_mail_first_set_up_after_the_backup_asks_for_confirmation(
    study, make_study, admin_client, command, path
):
    draft, closed = make_study(name="draft", opened=False), make_study(name="closed")
    Study.objects.filter(pk=closed.pk).update(state=Study.State.CLOSED)
    back_up(path)
    control.send_now(control.campaigns_of(study)[0])

    assert restore(path, overwrite=True)["paused_campaigns"] == 6
    closed.refresh_from_db()
    assert [one["problem"] for one in status.mail_health(closed).values()] == ["", ""]
    lifecycle.open_study(closed)

    with pytest.raises(CommandError, match="restore from a backup"):
        command("invite", "study")
    for held in (study, draft, closed):
        mail = page_url(held, "mail")
        admin_client.post(mail, {"campaign": 0, "send": ""})  # from a page that was left open
        admin_client.post(mail, {"campaign": 2, "add": ""})
        page = BeautifulSoup(admin_client.get(mail).text, "html.parser")
        questions = [button["data-confirm"] for button in page.select("[name=resume]")]
        assert questions == [f"{status.RESTORED} Resume now?"] * 3
        assert not page.select("[name=send]")
        assert page.select_one("[name=doubt]").text == "It may have gone to 5 people"

    for held, buttons in ((study, ["doubt", "doubt", "resume"]), (draft, ["resume", "doubt"])):
        for button in buttons:
            admin_client.post(page_url(held, "mail"), {"campaign": 0, button: ""})
    went, did_not = (control.campaigns_of(held)[0] for held in (study, draft))
    assert (status.totals(went)["uncertain"], recipients.audience(went)) == (5, 0)
    assert status.health(did_not)["state"] == "not sent"


def test_writers_carry_on_and_the_backup_is_of_one_moment(path, monkeypatch):
    def elsewhere(name):
        def write():
            with closing(connection):
                job(title=name)

        with ThreadPoolExecutor() as pool:
            pool.submit(write).result(10)

    job(title="early")
    storage.save("photos/3/old.jpg", ContentFile(b"old"))
    files_in, steps = storage.files_in, set()

    def replace_the_photo_once_the_snapshot_has_begun(folder):
        if connection.in_atomic_block and storage.exists("photos/3/old.jpg"):
            storage.save("photos/3/new.jpg", ContentFile(b"new"))
            elsewhere("new photo")
            storage.delete("photos/3/old.jpg")
        return files_in(folder)

    def progress(share, step):
        if step == "Copying rows" and step not in steps:
            elsewhere("late")
        steps.add(step)

    monkeypatch.setattr(storage, "files_in", replace_the_photo_once_the_snapshot_has_begun)
    back_up(path, progress)

    manifest, found = entries(path)
    titles = [row[1] for row in rows_in(found["tables/jobs_job.jsonl"])]
    assert (titles, Job.objects.count()) == (["early", "new photo"], 3)
    assert [name for name in manifest["files"] if "photos/3/" in name] == ["photos/3/new.jpg"]


def test_files_that_cannot_be_trusted_are_refused(path, tmp_path):
    job()
    back_up(path)
    whole, (manifest, found), before = path.read_bytes(), entries(path), everything()
    key = manifest["files"]["secret-key"]
    altered = [
        ("newer tagseed", {"format": archive.FORMAT + 1}, {}),
        ("newer tagseed", {"migrations": [*manifest["migrations"], ["jobs", "9999_next"]]}, {}),
        ("other tables", {"tables": {}}, {}),
        ("damaged", {}, {"tables/jobs_job.jsonl": b""}),
        ("damaged", {"files": {}}, {}),
        ("outside", {}, {"../stray": b""}),
        *(
            ("outside", {"files": manifest["files"] | {name: key}}, {})
            for name in ("photos/../../stray", str(tmp_path / "stray"), "tagseed.sqlite3")
        ),
    ]
    for refusal, changes, contents in altered:
        rewrite(path, manifest | changes, found | contents)
        with pytest.raises(InputError, match=refusal):
            restore(path, overwrite=True)
    for content in (b"", whole[:-100], whole[:80] + bytes(40) + whole[120:]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            restore(path, overwrite=True)
    assert everything() == before


def test_a_backup_replaces_only_an_earlier_one_and_only_when_whole(path, tmp_path):
    path.write_text("a thesis")
    with pytest.raises(InputError, match="not an earlier backup"):
        back_up(path)
    path.unlink()
    back_up(path)
    earlier = path.read_bytes()

    def interrupt(share, step):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        back_up(path, interrupt)
    assert (list(tmp_path.glob("backup*")), path.read_bytes()) == ([path], earlier)


@pytest.mark.skipif(not Postgres.installed, reason="PostgreSQL is not installed")
def test_it_restores_on_the_other_database(study, path, tmp_path, monkeypatch):
    from_sqlite = connection.vendor == "sqlite"
    odd = "a\0b" if from_sqlite else "a\ufffdb"
    kept = job(title=odd, step=AWKWARD, arguments={"odd": odd, "awkward": AWKWARD})
    deleted = job().pk
    hold_mail()  # as the restore will
    if from_sqlite:
        Job.objects.filter(pk=deleted).update(title="é" * 201)
        back_up(too_long := tmp_path / "too-long.zip")
    Job.objects.filter(pk=deleted).delete()
    back_up(path)

    monkeypatch.delenv("DATABASE_URL", raising=False)
    with ExitStack() as stack:
        other = stack.enter_context(Installation(tmp_path))
        if from_sqlite:
            other.env["DATABASE_URL"] = stack.enter_context(Postgres()).url
            refusal = other.run("restore", too_long).stderr
            assert f"jobs_job: where id is {deleted}, title has 201 characters" in refusal
            with psycopg.connect(other.env["DATABASE_URL"]) as untouched:
                ours = "SELECT 1 FROM pg_tables WHERE schemaname = 'public'"
                assert not untouched.execute(ours).fetchall()
            assert not (tmp_path / "home" / "snapshots").exists()
        notes = other.json("restore", path)["notes"]
        again = other.json("backup", tmp_path)["file"]
        if from_sqlite:
            open_ = psycopg.connect(other.env["DATABASE_URL"])
        else:
            open_ = sqlite3.connect(tmp_path / "home" / "tagseed.sqlite3")
        with closing(open_):
            row = open_.execute(f"SELECT title FROM jobs_job WHERE id = {kept.pk}").fetchall()
            assert "in use" in other.run("restore", path, "--overwrite").stderr

    def contents(path):
        manifest, found = entries(path)
        tables = {}
        for model in apps.get_models(include_auto_created=True):
            saved = manifest["tables"][model._meta.db_table]
            nested = {f.column for f in model._meta.fields if isinstance(f, JSONField)}
            tables[model] = sorted(
                json.dumps(
                    {
                        column: json.loads(value) if value and column in nested else value
                        for column, value in zip(saved["columns"], row, strict=True)
                    },
                    sort_keys=True,
                ).replace(r"a\u0000b", r"a\ufffdb")
                for row in rows_in(found[saved["entry"]])
            )
        assert manifest["tables"]["jobs_job"]["last_id"] == deleted
        return tables, {name: found[entry] for name, entry in manifest["files"].items()}

    assert contents(again) == contents(path)
    assert (row, len(notes)) == ([("a\ufffdb",)], from_sqlite)
