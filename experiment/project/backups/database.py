"""Where the two databases differ: snapshots, sequences, and replacing every table at once."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import OperationalError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from experiment.statements import marks

Migrations = list[tuple[str, str]]


def _on_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _run(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []


def unknown(migrations: Migrations) -> bool:
    return not set(migrations) <= set(MigrationLoader(None).graph.nodes)


def models_at(migrations: Migrations) -> dict[str, Any]:
    """By table, as they were when just these migrations had run."""
    state = MigrationLoader(None).graph.make_state(migrations)
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def migrate(only: Migrations | None = None) -> None:
    """Forwards, inside one transaction."""

    def settle(action: str, *details: Any) -> None:
        # As a commit would: PostgreSQL alters no table while checks of its keys are waiting,
        # and a migration may leave them immediate, which would tie tables to an order.
        if action == "apply_success" and not _on_sqlite():
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    targets = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(targets)
    if only is not None:
        plan = [step for step in plan if (step[0].app_label, step[0].name) in only]
    if plan:
        executor.migrate(targets, plan)


def our_tables() -> list[str]:
    """Those of any release. Others' tables in the same database are left alone."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def has_rows(table: str) -> bool:
    return bool(_run(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1"))


def empty(table: str) -> None:
    _run(f"DELETE FROM {connection.ops.quote_name(table)}")


def take_over() -> bool:
    """Make this connection ready for a restore, until it closes. False if there are others."""
    if not _on_sqlite():
        others = "datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL"
        return not _run(f"SELECT 1 FROM pg_stat_activity WHERE {others}")
    try:
        # SQLite leaves WAL mode only for a lone connection. Its other journal is as safe, and
        # writes each new page once, not twice.
        _run("PRAGMA journal_mode=DELETE")
    except OperationalError:
        return False
    _run("PRAGMA cache_size=-32000")  # kilobytes
    return True


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, from the first of them on, and writers carry on."""
    connection.ensure_connection()
    if _on_sqlite():
        # Our transactions usually take the write lock as they begin. Reconnecting undoes this.
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic(durable=True):
            if not _on_sqlite():
                _run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.close()


@contextmanager
def from_nothing() -> Iterator[None]:
    """Our tables are gone, and are back as they were unless the block succeeds."""
    # SQLite changes a schema inside a transaction only if it stopped checking keys beforehand.
    with connection.constraint_checks_disabled(), transaction.atomic(durable=True):
        for table in our_tables():
            _run(connection.SchemaEditorClass.sql_delete_table % {"table": f'"{table}"'})
        yield


@contextmanager
def bulk_loading(tables: Collection[str]) -> Iterator[None]:
    """Indexes and foreign keys are set aside, and are built and checked once, after the block.

    That is far quicker than row by row. Use it in a transaction, which undoes it on failure.
    """
    names = marks(len(tables))
    if _on_sqlite():
        # Those without a definition belong to a table's own constraints, and stay.
        aside = _run(
            """SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master """
            f"WHERE type = 'index' AND sql NOT NULL AND tbl_name IN ({names})",
            *tables,
        )
    else:
        aside = _run(
            "SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname), "
            "format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, "
            "pg_get_constraintdef(oid)) FROM pg_constraint "
            f"WHERE contype = 'f' AND conrelid::regclass::text IN ({names})",
            *tables,
        ) + _run(
            "SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) "
            f"FROM pg_index WHERE NOT indisunique AND indrelid::regclass::text IN ({names})",
            *tables,
        )
    for remove, _ in aside:
        _run(remove)
    yield
    if not _on_sqlite():
        # Without statistics, PostgreSQL plans as if the tables were empty.
        _run(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
    for _, put_back in aside:
        _run(put_back)
    connection.check_constraints()


def last_ids(tables: Iterable[str]) -> dict[str, int]:
    """The highest id that each has given out, though its row may have been deleted."""
    if _on_sqlite():
        counted = _run("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")
        given = dict(_run("SELECT name, seq FROM sqlite_sequence")) if counted else {}
    else:
        given = dict(
            _run(
                "SELECT relname, pg_sequence_last_value(objid::regclass) FROM pg_depend "
                "JOIN pg_class ON oid = refobjid AND pg_table_is_visible(oid) "
                "WHERE classid = 'pg_class'::regclass "
                "AND objid IN (SELECT seqrelid FROM pg_sequence)"
            )
        )
    return {table: given.get(table) or 0 for table in tables}


def continue_ids(model: Any, last: int) -> None:
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, models.AutoField):
        return
    last = max(last, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)
    if _on_sqlite():
        _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last)
    elif last:
        _run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, key.column, last)
