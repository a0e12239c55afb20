import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Deposit",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("begun_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="WordNet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("words", models.PositiveIntegerField()),
                ("installed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("layout", models.CharField(max_length=100)),
                ("terms", models.TextField(blank=True)),
                ("credit", models.TextField(blank=True)),
                ("noun", models.CharField(default="movie", max_length=40)),
                ("summary", models.JSONField(default=dict)),
                (
                    "imported_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="imported"
                    ),
                ),
                (
                    "researchers",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name": "data set",
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="TmdbKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret", models.TextField()),
                ("faults_in_a_row", models.PositiveIntegerField(default=0)),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.TextField()),
                ("title", models.TextField()),
                ("year", models.TextField(blank=True)),
                ("synopsis", models.TextField(blank=True)),
                ("genres", models.TextField(blank=True)),
                ("actors", models.TextField(blank=True)),
                ("directors", models.TextField(blank=True)),
                ("poster", models.TextField(blank=True)),
                ("tags", models.JSONField(default=list)),
                ("imdb", models.TextField(blank=True)),
                ("tmdb", models.TextField(blank=True)),
                ("popularity", models.FloatField(default=0)),
                (
                    "lookup",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("found", "Found"),
                            ("relinked", "Found by IMDb id, as the TMDB id was stale"),
                            ("mismatch", "Left alone, as TMDB gave another film"),
                            ("television", "Left alone, as TMDB lists it as television"),
                            ("unknown", "Not on TMDB"),
                        ],
                        max_length=10,
                    ),
                ),
                ("looked_up_at", models.DateTimeField(blank=True, null=True)),
                ("lookup_faults", models.PositiveIntegerField(default=0)),
                ("before_tmdb", models.JSONField(default=dict)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("dataset", "external_id"), name="item_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("corpus", "Corpus"),
                            ("genome", "Genome"),
                            ("events", "Events"),
                            ("judgements", "Judgements"),
                            ("checks", "Checks"),
                            ("values", "Values"),
                            ("fit", "Fit"),
                        ],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("basis", models.CharField(blank=True, max_length=100)),
                ("summary", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "kind", "digest", "basis"), name="snapshot_once"
                    )
                ],
            },
        ),
    ]
