import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "derived_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="studies.derived",
                    ),
                ),
                ("finished_only", models.BooleanField(default=False)),
                ("inputs", models.JSONField()),
                ("result", models.JSONField()),
            ],
            options={
                "verbose_name_plural": "analyses",
            },
            bases=("studies.derived",),
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "derived_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="studies.derived",
                    ),
                ),
                ("manifest", models.JSONField()),
                ("size", models.PositiveBigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
            ],
            bases=("studies.derived",),
        ),
    ]
