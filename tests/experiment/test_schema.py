from django.contrib.auth.models import Permission
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from experiment import schema
from experiment.project.backups import database
from experiment.statements import fetch

COLUMNS = {
    "sqlite": 'SELECT name, type, "notnull", dflt_value FROM pragma_table_info(%s)',
    "postgresql": "SELECT column_name, data_type, character_maximum_length, is_nullable, "
    "column_default FROM information_schema.columns WHERE table_name = %s",
}


def described():
    found = set()
    with connection.cursor() as cursor:
        for table in database.our_tables():
            columns = fetch(COLUMNS[connection.vendor], table)
            rules = connection.introspection.get_constraints(cursor, table).values()
            found |= {(table, repr(one)) for one in (*columns, *rules)}
    permissions = set(Permission.objects.values_list("content_type__app_label", "codename"))
    return found | permissions | set(MigrationRecorder(connection).applied_migrations())


def test_a_new_database_is_what_the_migrations_make(transactional_db):
    migrated = described()
    with database.from_nothing():
        schema.bring_up_to_date()
        assert described() == migrated
        transaction.set_rollback(True)
