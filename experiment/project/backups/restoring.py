"""Restoring a backup: all of it or, on any failure, none."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BufferedReader
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection

from experiment.campaigns.after_restore import hold_mail
from experiment.locks import lock
from experiment.project.backups import archive, database, rows
from experiment.storage import files, scratch, secret_key
from experiment.storage.files import SECRET_KEY, storage
from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent

# What an installation writes without anybody having used it.
_INCIDENTAL = ("django_", "auth_permission", "storage_", "limits_", "jobs_")


def restore(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> dict[str, Any]:
    with archive.reading(path, part_of(progress, 0, 0.1)) as backup, closing(connection):
        migrations = [(app, name) for app, name in backup.migrations]
        models = _models_for(backup, migrations, path)
        files.check()
        stored = set(files.stored_names())
        changed = {name for name in stored & backup.files.keys() if _differs(backup, name)}
        surplus = stored - backup.files.keys()
        if not overwrite:
            _require_unused(changed | surplus)
        if not database.take_over():
            raise InputError("The database is in use. Stop every server and worker, and try again.")
        # Ids that were given out since the backup are not given out again either.
        given = database.last_ids(backup.tables)
        with lock("setup"):
            with _undoable_storage() as undoable, database.from_nothing():
                database.migrate(only=migrations)
                mended = _load(backup, models, given, part_of(progress, 0.1, 0.8))
                progress(0.8, "Upgrading")
                database.migrate()
                emit_post_migrate_signal(0, False, connection.alias)  # new models' permissions
                held = hold_mail()
                # New files first: if this process is killed, they do no harm.
                for name in (*sorted(backup.files.keys() - stored), *sorted(changed)):
                    progress(0.9, "Restoring files")
                    with backup.file.open(backup.files[name]) as content:
                        undoable.save(name, content)
            for name in surplus:
                storage.delete(name)
            secret_key.agree()
    return {
        "made_at": backup.made_at,
        "rows": sum(table["rows"] for table in backup.tables.values()),
        "files": len(backup.files),
        **held,
        "notes": [
            f"PostgreSQL cannot hold NUL or half a surrogate pair. In {table}, such characters "
            f"became U+FFFD (rows: {count:,})."
            for table, count in mended.items()
        ],
    }


def _models_for(
    backup: archive.Backup, migrations: database.Migrations, path: Path
) -> dict[str, Any]:
    if database.unknown(migrations):
        raise InputError(archive.NEWER.format(path))
    models = database.models_at(migrations)
    ours = {table: set(rows.fields_of(model)) for table, model in models.items()}
    if ours != {table: set(saved["columns"]) for table, saved in backup.tables.items()}:
        raise InputError(
            f"{path} has other tables than its migrations make. "
            "Restore it with the copy of tagseed that made it."
        )
    return models


def _differs(backup: archive.Backup, name: str) -> bool:
    with storage.open(name) as file:
        return archive.checksum(file) != backup.checksums[backup.files[name]]


def _require_unused(at_risk: set[str]) -> None:
    """`at_risk` are the stored files that restoring would change or delete."""
    remedy = "Restore to an empty one, or back it up and add --overwrite to replace all of it."
    tables = [table for table in database.our_tables() if not table.startswith(_INCIDENTAL)]
    if any(map(database.has_rows, tables)):
        raise InputError(f"The database already holds data. {remedy}")
    # Every home gets a key as it is made, but one in a bucket is some database's.
    if at_risk if settings.TAGSEED_BUCKET else at_risk - {SECRET_KEY}:
        raise InputError(f"The storage {storage} holds files that the backup does not. {remedy}")


def _load(
    backup: archive.Backup, models: dict[str, Any], given: dict[str, int], progress: Progress
) -> Counter[str]:
    mended: Counter[str] = Counter()
    done, total = 0, sum(saved["rows"] for saved in backup.tables.values())
    where = ""
    try:
        with database.bulk_loading(models):
            for table, saved in backup.tables.items():
                progress(done / max(total, 1), "Restoring rows")
                done, where = done + saved["rows"], f" of {table}"
                database.empty(table)  # of any rows that migrations made
                with backup.file.open(saved["entry"]) as entry:
                    lines = BufferedReader(entry, 1 << 20)  # type: ignore[type-var]
                    rows.load(models[table], saved["columns"], lines, mended)
                database.continue_ids(models[table], max(saved["last_id"], given[table]))
            where = ""
    except (DataError, IntegrityError) as error:
        reason = str(error).partition("\n")[0]  # the rest quotes the row
        raise InputError(
            f"The database refuses a row{where}: {reason.rstrip('.')}. Nothing was changed. "
            "Correct that row where the backup was made, and make another."
        ) from error
    return mended


class _Undoable:
    """Saves to the storage, and keeps aside whatever that replaces."""

    def __init__(self, aside: Path) -> None:
        self.aside = aside
        self.originals: dict[str, Path | None] = {}

    def save(self, name: str, content: Any) -> None:
        original = None
        if storage.exists(name):
            original = self.aside / str(len(self.originals))
            with storage.open(name) as file, original.open("wb") as copy:
                copyfileobj(file, copy)
        self.originals[name] = original
        storage.save(name, File(content))

    def undo(self) -> None:
        """Deleting comes first, as it makes room on a disk that has filled."""
        for name, original in self.originals.items():
            if original is None:
                storage.delete(name)
        for name, original in self.originals.items():
            if original:
                with original.open("rb") as file:
                    storage.save(name, File(file))


@contextmanager
def _undoable_storage() -> Iterator[_Undoable]:
    with scratch.draft() as aside:
        undoable = _Undoable(aside)
        try:
            yield undoable
        except BaseException:
            undoable.undo()
            raise
