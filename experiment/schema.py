"""Creating the database's tables, or upgrading them to this release's."""

from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def bring_up_to_date() -> None:
    """Call it with the set-up lock held."""
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if not executor.loader.applied_migrations:
        # The tables as the last migrations leave them, in one transaction. Replaying the steps
        # would rebuild every model at each, which is most of a first command's time.
        executor.recorder.ensure_schema()
        with connection.schema_editor() as editor:
            for model in executor.loader.project_state().apps.get_models():
                editor.create_model(model)
            for migration, _ in plan:
                executor.recorder.record_applied(migration.app_label, migration.name)
            emit_post_migrate_signal(0, False, connection.alias)  # which adds the permissions
    elif plan:
        call_command("migrate", verbosity=0, skip_checks=True)
