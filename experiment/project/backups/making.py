"""Making a backup while the server runs."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from experiment.locks import lock
from experiment.project.backups import archive, database, rows
from experiment.storage import secret_key
from experiment.storage.files import FOLDERS, SECRET_KEY, storage
from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent

ATTEMPTS = 10


def back_up(path: Path, progress: Progress = silent) -> dict[str, Any]:
    """Into a folder, the file is named by the time. The database is not migrated first."""
    if path.is_dir():
        path /= f"tagseed-{timezone.now():%Y%m%d-%H%M%S}.zip"
    if not (migrations := _applied()):
        raise InputError("There is nothing to back up. Check TAGSEED_HOME and DATABASE_URL.")
    if database.unknown(migrations):
        raise InputError("A newer tagseed has upgraded this database. Back it up with that one.")
    with lock("setup"):
        secret_key.agree()  # refuses a storage that is not this database's
    with archive.writing(path) as writer:
        _write(writer, progress)
    return {
        "file": str(path),
        "bytes": path.stat().st_size,
        "rows": sum(table["rows"] for table in writer.manifest["tables"].values()),
        "files": len(writer.manifest["files"]),
    }


def _write(writer: archive.Writer, progress: Progress) -> None:
    """Storage has no snapshots, so files are copied just before and after the database's.

    A file is stored before its row and deleted after it. So if none goes between the two
    listings, the second has all that the rows name.
    """
    copies = _Copies(writer)
    copies.catch_up(part_of(progress, 0, 0.3))  # the long pass, which keeps the others short
    for _ in range(ATTEMPTS):
        before = copies.catch_up()
        with database.snapshot():
            migrations, made_at = _applied(), timezone.now()
            after = copies.catch_up()
            if all(after.values()) and before.keys() <= after.keys():
                writer.manifest |= {
                    "made_at": made_at.isoformat(),
                    "migrations": migrations,
                    "files": after,
                    "tables": _write_tables(writer, migrations, part_of(progress, 0.3, 1)),
                }
                return
    raise InputError("Stored files kept being deleted during the backup. Try again shortly.")


def _applied() -> database.Migrations:
    return sorted(MigrationRecorder(connection).applied_migrations())


class _Copies:
    """The stored files that the backup has so far."""

    def __init__(self, writer: archive.Writer) -> None:
        self.writer = writer
        self.entries: dict[tuple[str, datetime | None], str] = {}
        self.passes = 0

    def catch_up(self, progress: Progress = silent) -> dict[str, str | None]:
        """Copy what is new or changed. Gives each file's entry, or None if it went meanwhile."""
        self.passes += 1
        listed: dict[str, datetime | None] = {SECRET_KEY: None}
        for folder in FOLDERS:
            listed |= storage.files_in(folder)
        for done, (name, saved) in enumerate(listed.items()):
            progress(done / len(listed), "Copying files")
            if (name, saved) in self.entries:
                continue
            try:
                file = storage.open(name)
            except FileNotFoundError:
                continue
            # A zip's entry cannot be replaced, so each pass has a folder.
            self.entries[name, saved] = entry = f"files/{self.passes}/{name}"
            with file:
                self.writer.add(entry, file.chunks())
        return {name: self.entries.get((name, saved)) for name, saved in listed.items()}


def _write_tables(
    writer: archive.Writer, migrations: database.Migrations, progress: Progress
) -> dict[str, dict[str, Any]]:
    models = database.models_at(migrations)
    counts = {table: model._base_manager.count() for table, model in models.items()}
    done, total = 0, sum(counts.values())

    def written(count: int) -> None:
        nonlocal done
        done += count
        progress(done / total, "Copying rows")

    tables = {}
    for table, last_id in database.last_ids(models).items():
        entry, columns = f"tables/{table}.jsonl", list(rows.fields_of(models[table]))
        writer.add(entry, rows.dump(models[table], written))
        tables[table] = {
            "entry": entry,
            "columns": columns,
            "rows": counts[table],
            "last_id": last_id,
        }
    return tables
