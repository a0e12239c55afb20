import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import experiment.studies.models.design


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Condition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("strategy", models.CharField(max_length=30)),
                ("left_out", models.TextField(blank=True)),
                ("added", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Suppression",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("unsubscribed", "Unsubscribed"),
                            ("withdrew", "Withdrew"),
                            ("bounced", "Bounced"),
                            ("complained", "Complained"),
                            ("added", "Added by a researcher"),
                        ],
                        max_length=20,
                    ),
                ),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("noun", models.CharField(max_length=40)),
                ("credit", models.TextField(blank=True)),
                (
                    "seed",
                    models.PositiveIntegerField(default=experiment.studies.models.design.new_seed),
                ),
                ("settings", models.JSONField(default=dict)),
                ("simulated", models.BooleanField(default=False)),
                ("provenance", models.JSONField(default=list)),
                ("shortfalls", models.JSONField(default=list)),
                ("title", models.CharField(max_length=200)),
                ("researcher", models.CharField(blank=True, max_length=200)),
                ("contact", models.CharField(blank=True, max_length=200)),
                ("consent", models.TextField()),
                ("instructions", models.TextField(blank=True)),
                ("thanks", models.TextField(blank=True)),
                (
                    "join_token",
                    models.CharField(
                        default=experiment.studies.models.design.new_token,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("joinable", models.BooleanField(default=False)),
                ("join_limit", models.PositiveIntegerField(default=1000)),
                ("completion_code", models.CharField(blank=True, max_length=40)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("time_zone", models.CharField(default="UTC", max_length=60)),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("previewed", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                ("opened_at", models.DateTimeField(blank=True, null=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("attended_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retention_days", models.PositiveSmallIntegerField(default=90)),
                ("erased_at", models.DateTimeField(blank=True, null=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("published_elsewhere_on", models.DateField(blank=True, null=True)),
                (
                    "cloned_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="studies.study",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalogue.snapshot",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to="catalogue.dataset",
                        verbose_name="data set",
                    ),
                ),
                (
                    "genome",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalogue.snapshot",
                    ),
                ),
                (
                    "later_logs",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalogue.dataset",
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
                "verbose_name_plural": "studies",
                "ordering": ("-id",),
                "permissions": [
                    ("see_addresses", "Can see participants' addresses, names and links")
                ],
            },
        ),
        migrations.CreateModel(
            name="SeedTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.TextField()),
                ("items", models.JSONField()),
                ("applications", models.PositiveIntegerField()),
                ("ideal", models.PositiveIntegerField()),
                ("ideal_current", models.PositiveIntegerField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seed_tags",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("text", models.CharField(max_length=300)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ("position",),
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "token",
                    models.CharField(
                        default=experiment.studies.models.design.new_token,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("has_history", models.BooleanField(default=False)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("name", models.TextField(blank=True)),
                ("member", models.TextField(blank=True)),
                ("recruit_id", models.CharField(blank=True, max_length=100)),
                ("recruit_details", models.JSONField(default=dict)),
                ("erased", models.JSONField(default=dict)),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("consent", "Consent"),
                            ("known", "Known Tags"),
                            ("tags", "Tags"),
                            ("check", "Check"),
                            ("survey", "Survey"),
                            ("done", "Done"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="consent",
                        max_length=10,
                    ),
                ),
                ("consent_version", models.PositiveIntegerField(blank=True, null=True)),
                ("known_tags", models.JSONField(default=list)),
                ("plan", models.JSONField(default=list)),
                ("checks_passed", models.PositiveSmallIntegerField(default=0)),
                ("checks_failed", models.PositiveSmallIntegerField(default=0)),
                ("median_seconds", models.FloatField(blank=True, null=True)),
                ("exclusion", models.CharField(blank=True, max_length=300)),
                ("enrolled_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("declined_at", models.DateTimeField(blank=True, null=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("surveyed_at", models.DateTimeField(blank=True, null=True)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                (
                    "condition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="studies.condition",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Derived",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="derived",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("researcher", models.CharField(blank=True, max_length=200)),
                ("contact", models.CharField(blank=True, max_length=200)),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ("version",),
            },
        ),
        migrations.AddField(
            model_name="condition",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conditions",
                to="studies.study",
            ),
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("applied", models.JSONField(default=dict)),
                ("spent", models.BooleanField(default=False)),
                (
                    "condition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="studies.condition",
                    ),
                ),
                (
                    "seed_tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.seedtag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("tag", models.TextField()),
                ("replaces", models.TextField(blank=True)),
                ("shown", models.JSONField()),
                ("chosen", models.JSONField(default=list)),
                ("unseen", models.JSONField(default=list)),
                ("dealt_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="studies.participant",
                    ),
                ),
                (
                    "tally",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="studies.tally",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wave",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("source", models.CharField(max_length=300)),
                ("size", models.PositiveIntegerField()),
                ("seed", models.PositiveIntegerField(blank=True, null=True)),
                ("population", models.PositiveIntegerField(blank=True, null=True)),
                ("active_since", models.DateField(blank=True, null=True)),
                ("notes", models.JSONField(default=list)),
                ("enrolled_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="waves",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ("number",),
            },
        ),
        migrations.AddField(
            model_name="participant",
            name="wave",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="studies.wave",
            ),
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.TextField()),
                ("prospect", models.JSONField()),
                ("promise", models.FloatField(null=True)),
                (
                    "condition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leads",
                        to="studies.condition",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["condition", "-promise", "id"], name="best_leads")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("condition", "tag"), name="lead_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Response",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.PositiveSmallIntegerField()),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="responses",
                        to="studies.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="responses",
                        to="studies.question",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("participant", "question"), name="response_once"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("value__range", (1, 5))), name="response_on_scale"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SeedSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("picks", models.JSONField()),
                (
                    "condition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seed_sets",
                        to="studies.condition",
                    ),
                ),
                (
                    "participant",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seed_set",
                        to="studies.participant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("participant", None)),
                        fields=("condition",),
                        name="shared_seed_set_once",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="seedtag",
            constraint=models.UniqueConstraint(fields=("study", "tag"), name="seed_tag_once"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("study", "position"), name="question_once"),
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(fields=("study", "version"), name="version_once"),
        ),
        migrations.AddConstraint(
            model_name="condition",
            constraint=models.UniqueConstraint(fields=("study", "strategy"), name="arm_once"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("condition", "seed_tag"), name="tally_once"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("answered_at", None)),
                fields=["tally", "dealt_at"],
                name="holds",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                fields=("participant", "position"), name="page_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("participant", "tally"), name="tag_once"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("answered_at", None)),
                fields=("participant",),
                name="one_open_page",
            ),
        ),
        migrations.AddConstraint(
            model_name="wave",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="wave_once"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["condition", "step", "declined_at"], name="funnel"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["study", "started_at"], name="starts"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(fields=["study", "finished_at"], name="finishes"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="number_once"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("email", ""), _negated=True),
                fields=("study", "email"),
                name="email_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("member", ""), _negated=True),
                fields=("study", "member"),
                name="member_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("recruit_id", ""), _negated=True),
                fields=("study", "recruit_id"),
                name="recruit_id_once",
            ),
        ),
    ]
