"""One secret key for every machine. It is in the storage; the database knows only its hash."""

from hashlib import sha256

from django.conf import settings
from django.core.files.base import ContentFile

from experiment.storage import files, scratch
from experiment.storage.base import StorageError
from experiment.storage.files import SECRET_KEY, storage
from experiment.storage.home import HomeStorage
from experiment.storage.models import KeyFingerprint


def agree() -> None:
    """Use the storage's key, or refuse if it is not this database's. Hold the set-up lock."""
    known = KeyFingerprint.objects.values_list("sha256", flat=True).first()
    if settings.TAGSEED_BUCKET and not storage.exists(SECRET_KEY):
        _start_bucket(known)
    key = (storage.read(SECRET_KEY) or b"").strip()
    if known is None and settings.TAGSEED_BUCKET and key.decode() != _own_key():
        raise StorageError(
            f"{storage} belongs to another database. Correct DATABASE_URL or, for a new "
            "installation, give STORAGE_URL a folder of its own: s3://…@BUCKET/FOLDER."
        )
    if known is None:
        KeyFingerprint.objects.create(pk=1, sha256=_fingerprint(key))
    elif known != _fingerprint(key):
        raise StorageError(
            f"This database's files and secret key are not in {storage}. Set TAGSEED_HOME or "
            "STORAGE_URL as it was. To add a machine, set STORAGE_URL on the first and start it "
            "once; then give the others the same STORAGE_URL."
        )
    if key.decode() != settings.SECRET_KEY:
        # Where the settings of the processes that this one starts will look.
        with scratch.draft() as draft:
            (draft / SECRET_KEY).touch(mode=0o600)
            (draft / SECRET_KEY).write_bytes(key)
            (draft / SECRET_KEY).replace(settings.SECRET_KEY_FILE)
        settings.SECRET_KEY = key.decode()


def _start_bucket(known: str | None) -> None:
    """Fill it from the home, if that is where this database's files have been."""
    files.check()
    home = HomeStorage()
    if known is None:
        storage.save(SECRET_KEY, ContentFile(_own_key().encode()))
    elif known == _fingerprint(home.read(SECRET_KEY) or b""):
        for name in files.stored_names(home):
            with home.open(name) as file:
                storage.save(name, file)
        # So that a process without STORAGE_URL is refused, and does not write to the home.
        home.delete(SECRET_KEY)
        for folder in files.FOLDERS:
            home.delete_folder(folder)


def _own_key() -> str:
    return settings.SECRET_KEY_FILE.read_text().strip()


def _fingerprint(key: bytes) -> str:
    return sha256(key.strip()).hexdigest()
