"""What holds for the home and for a bucket alike."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from experiment.catalogue import judged, store
from experiment.catalogue.models import Dataset, Deposit
from experiment.jobs.worker import do_chores
from experiment.locks import lock
from experiment.project import environment
from experiment.storage import files, scratch, secret_key
from experiment.storage.base import StorageError
from experiment.storage.files import storage
from seeding import snapshot
from seeding.errors import InputError
from seeding.judgements import judgements_of
from tests.files import room_for

ANSWERS = judgements_of([("1", "noir", 1.0, 1.0)])


def elsewhere(function):
    """On another connection."""

    def run():
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def test_files_are_replaced_listed_and_deleted_by_folder(either):
    names = ["photos/1/a.jpg", "photos/10/a.jpg", "uploads/t/files/The upload/é +%.csv.gz"]
    for name in names:
        for content in (b"old and longer", b"new"):
            assert storage.save(name, ContentFile(content)) == name

    assert files.stored_names() == names
    assert {storage.read(name) for name in names} == {b"new"}
    for _ in range(2):
        storage.delete_folder("photos/1")
    assert files.stored_names() == names[1:]
    assert storage.read(names[0]) is None


def test_a_snapshot_of_a_newer_format_is_refused(either, db, move_to, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(snapshot, "FORMAT", snapshot.FORMAT + 1)
        with store.stored(snapshot.write_judgements, ANSWERS) as digest:
            pass

    with pytest.raises(InputError, match=r"newer tagseed\. Upgrade"):
        snapshot.read_judgements(store.folder_of(digest))


def test_deleting_spares_what_another_is_about_to_name(either, transactional_db):
    one, two = (Dataset.objects.create(name=name, summary={}) for name in ("one", "two"))
    judged.add_judgements(one, ANSWERS, "first")

    with store.stored(snapshot.write_judgements, ANSWERS) as digest:
        elsewhere(lambda: store.delete_dataset(one))
        two.snapshots.create(kind="judgements", digest=digest)

    assert len(files.stored_names()) == 3
    store.delete_dataset(two)
    assert not files.stored_names()
    assert not store.folder_of(digest).exists()


def test_a_snapshot_that_no_row_names_is_removed_after_a_day(either, db, monkeypatch):
    def stored_after(days):
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days))
        do_chores()
        return {name.split("/")[1] for name in files.stored_names()}

    now = timezone.now()
    dataset = Dataset.objects.create(name="one", summary={})
    named = judged.add_judgements(dataset, judgements_of([("2", "noir", 1, 1)]), "kept").digest
    with store.stored(snapshot.write_judgements, ANSWERS) as left:
        pass

    assert stored_after(0.9) == {named, left}

    # Another database on this storage made it: alone, or long after we gave it up.
    Deposit.objects.filter(digest=left).delete()
    assert stored_after(2) == {named, left}
    Deposit.objects.create(digest=left, begun_at=now - timedelta(hours=2))
    assert stored_after(2) == {named, left}

    with store.stored(snapshot.write_judgements, ANSWERS):
        pass
    assert (stored_after(2.9), stored_after(3.1)) == ({named, left}, {named})
    assert Deposit.objects.get().digest == named


def test_a_full_disk_leaves_nothing_half_written(move_to, transactional_db):
    storage.save("photos/1/a.jpg", ContentFile(b"old"))
    # The manifest fits, and so does the beginning of each array.
    for write in (
        lambda: storage.save("photos/1/a.jpg", ContentFile(bytes(200))),
        store.stored(snapshot.write_judgements, ANSWERS).__enter__,
    ):
        with pytest.raises(StorageError, match="Make room"), room_for(130):
            write()

    assert files.stored_names() == ["photos/1/a.jpg"]
    assert storage.read("photos/1/a.jpg") == b"old"
    assert not list(move_to("first").glob("drafts/*"))


def test_only_abandoned_drafts_are_removed(move_to, monkeypatch):
    with scratch.draft() as draft:
        scratch.remove_abandoned()
        assert draft.exists()
        monkeypatch.setattr(scratch, "_ABANDONED_SECONDS", -1)
        scratch.remove_abandoned()
        assert not draft.exists()


def test_a_lock_keeps_out_others_of_its_name_until_its_holder_fails(transactional_db):
    def free(name):
        with lock(name, wait=False) as held:
            return held

    with pytest.raises(ZeroDivisionError), lock("one"):  # noqa: PT012
        assert elsewhere(lambda: (free("one"), free("two"))) == (False, True)
        raise ZeroDivisionError
    assert elsewhere(lambda: free("one"))


def test_a_contended_lock_has_one_holder_and_leaves_no_file(transactional_db, settings, tmp_path):
    def take_turns(_):
        with closing(connection):
            for _ in range(25):
                with lock("busy"):
                    (tmp_path / "holder").mkdir()  # fails if another is inside
                    (tmp_path / "holder").rmdir()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take_turns, range(4)))
    assert not (settings.TAGSEED_HOME / "locks" / "busy").exists()


def test_a_home_with_another_secret_key_is_refused(db, move_to, settings):
    storage.save("secret-key", ContentFile(settings.SECRET_KEY.encode()))
    secret_key.agree()
    environment.secret_key(move_to("second") / "secret-key")

    with pytest.raises(StorageError, match="the same STORAGE_URL"):
        secret_key.agree()


@pytest.mark.parametrize(
    "url",
    [
        "https://key:hush@lab",
        "s3://lab",
        "s3://key:hu/sh@lab",
        "s3://key:hush@lab/../other",
        "s3://key:hush@lab?endpoint=127.0.0.1:8333",
        "s3://key:hush@lab?regoin=eu-west-1",
        "s3://key:hush@127.0.0.1:8333/lab",
    ],
)
def test_a_malformed_setting_is_refused_without_its_secret(url, monkeypatch):
    monkeypatch.setenv("STORAGE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="must look like") as refusal:
        environment.bucket()
    assert "hush" not in str(refusal.value)


def test_boto_is_not_loaded_without_a_bucket():
    code = (
        "import sys, experiment.project.wsgi, experiment.project.urls;"
        "from experiment.storage import files; files.check(); sys.exit('botocore' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
