"""A real S3 server, and this process as one machine after another."""

import os
import socket
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile

from experiment.catalogue import store
from experiment.jobs.models import Job
from experiment.outages import is_outage
from experiment.project import environment
from experiment.storage import files, secret_key
from experiment.storage.base import StorageError
from experiment.storage.files import storage
from experiment.storage.models import KeyFingerprint
from experiment.studies import withdrawal
from experiment.workbench import staging
from seeding import snapshot
from seeding.errors import InputError
from seeding.judgements import judgements_of
from tests.files import room_for
from tests.jobs import run_due
from tests.previews import upload

pytestmark = [pytest.mark.s3, pytest.mark.django_db]


@pytest.fixture
def digest(bucket):
    with store.stored(snapshot.write_judgements, judgements_of([("1", "noir", 1, 1)])) as digest:
        return digest


@pytest.fixture
def nowhere():
    """The address of a port of our own that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"s3://key:hush@lab?endpoint=http://127.0.0.1:{reserved.getsockname()[1]}"


def test_listings_run_past_one_page_and_large_files_go_in_parts(bucket):
    storage.bucket.meta.client.meta.events.register(
        "provide-client-params.s3.ListObjects", lambda params, **_: params.update(MaxKeys=2)
    )
    names = [storage.save(f"photos/1/{number}.jpg", ContentFile(b"")) for number in range(5)]
    storage.save("studies/1/large", ContentFile(large := os.urandom(17 * 2**20)))

    assert files.stored_names() == [*names, "studies/1/large"]
    assert storage.read("studies/1/large") == large
    assert (storage.local_folder("studies/1") / "large").read_bytes() == large


def test_a_snapshot_is_fetched_once(digest, move_to, use_url, nowhere):
    move_to("second")
    store.folder_of(digest)
    use_url(nowhere)

    assert snapshot.read_judgements(store.folder_of(digest))["tag"].tolist() == ["noir"]


@pytest.mark.parametrize("harm", ["changed", "lost"])
def test_a_damaged_snapshot_is_neither_read_nor_kept(digest, move_to, harm):
    storage.delete(name := f"snapshots/{digest}/score.npy")
    if harm == "changed":
        storage.save(name, ContentFile(b"other"))
    home = move_to("second")

    with pytest.raises(StorageError, match="damaged or incomplete"):
        store.folder_of(digest)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_fetch_that_fills_the_disk_leaves_no_copy(digest, move_to):
    move_to("second")
    with pytest.raises(StorageError, match="Make room"), room_for(130):
        store.folder_of(digest)

    assert snapshot.digest_of(store.folder_of(digest)) == digest


def test_copies_go_when_long_unused(digest):
    copy = store.folder_of(digest)
    storage.tidy()
    assert copy.exists()

    os.utime(copy, (0, 0))
    storage.tidy()

    assert not copy.exists()
    assert snapshot.digest_of(store.folder_of(digest)) == digest


def test_an_upload_is_used_once_and_then_leaves_every_machine(bucket, move_to, admin_user):
    people = {"people": [upload("p.csv", "ann@example.org")]}
    first = staging.stage(admin_user, "enrol", people, timedelta(hours=1))
    copy = first.path("people")

    move_to("second")
    (second,) = staging.waiting(admin_user.pk, "enrol").values()
    with second.used_once():
        assert second.path("people").read_text() == "ann@example.org"

    move_to("first")
    with pytest.raises(InputError, match="no longer here"), first.used_once():
        pass
    storage.tidy()
    assert not copy.exists()
    assert not files.stored_names()


@pytest.mark.django_db(transaction=True)  # a withdrawal also queues a VACUUM
def test_a_withdrawal_outlasts_an_outage_and_spares_later_exports(
    study, participant, s3, use_url, nowhere
):
    use_url(url := s3.url("lab/withdrawal"))
    names = [f"{study.folder}/{study.revision + later}/export.zip" for later in (0, 1)]
    for name in names:
        storage.save(name, ContentFile(b"answers"))

    use_url(nowhere)
    withdrawal.withdraw(participant)
    run_due()
    use_url(url)
    Job.objects.update(due_at=participant.enrolled_at)
    run_due()

    assert files.stored_names() == names[1:]


def test_each_mistake_in_the_setting_is_named(s3, use_url, nowhere, admin_client):
    for url, message in {
        s3.url().replace("secret", "wrong"): "Check the bucket, key, secret and region",
        s3.url("public"): "Anyone can read",
        s3.url("absent"): "Check the bucket",
        nowhere: "Cannot reach the storage s3://lab at http",
    }.items():
        use_url(url)
        with pytest.raises(StorageError, match=message) as refusal:
            files.check()
        assert is_outage(refusal.value) == (url == nowhere)

    page = admin_client.get("/admin/catalogue/dataset/add/")
    assert page.status_code == 503
    assert "Cannot reach" in page.text
    assert "hush" not in page.text


def test_a_home_moves_into_a_bucket_and_others_learn_its_key(s3, use_url, move_to, settings):
    def start(machine, key_file="cache/secret-key"):
        settings.SECRET_KEY_FILE = move_to(machine) / key_file
        settings.SECRET_KEY = environment.secret_key(settings.SECRET_KEY_FILE)
        secret_key.agree()
        assert settings.SECRET_KEY_FILE.read_text() == settings.SECRET_KEY
        return settings.SECRET_KEY

    key = start("first", "secret-key")
    storage.save("photos/1/a.jpg", ContentFile(b"photo"))
    use_url(s3.url("lab/moved"))
    with pytest.raises(StorageError, match="start it once"):
        start("second")

    assert start("first") == start("second") == key
    assert storage.read("photos/1/a.jpg") == b"photo"
    assert not (move_to("first") / "photos").exists()

    KeyFingerprint.objects.all().delete()
    with pytest.raises(StorageError, match="belongs to another database"):
        start("third")
