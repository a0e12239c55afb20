import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import experiment.community.models.suggestions


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalogue", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FieldSetup",
            fields=[
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="catalogue.dataset",
                    ),
                ),
                ("enabled", models.BooleanField(default=False)),
                ("names", models.JSONField(default=dict)),
                ("kinds", models.JSONField(default=dict)),
                ("starters", models.JSONField(default=dict)),
                ("only_suggested", models.BooleanField(default=False)),
                (
                    "merging",
                    models.CharField(
                        choices=[("vote", "Vote with promotion"), ("sum", "Sum with promotion")],
                        default="vote",
                        max_length=4,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="catalogue.dataset",
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=100)),
                ("enabled", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="TrialPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.TextField(db_index=True)),
                ("rank", models.PositiveIntegerField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("email", models.EmailField(max_length=254)),
                ("destination", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="community.site",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SuggestionSetup",
            fields=[
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="catalogue.dataset",
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("methods", models.JSONField(default=list)),
                (
                    "salt",
                    models.CharField(
                        default=experiment.community.models.suggestions._salt, max_length=16
                    ),
                ),
                ("checked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalogue.snapshot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "way",
                    models.CharField(
                        choices=[
                            ("prompt", "Questions on pages"),
                            ("week", "Tag of the week"),
                            ("cloud", "Places in clouds"),
                        ],
                        max_length=10,
                    ),
                ),
                ("strategy", models.CharField(max_length=30)),
                ("randomised", models.BooleanField(default=True)),
                ("seed", models.PositiveIntegerField()),
                ("size", models.PositiveSmallIntegerField(default=20)),
                ("cloud_percent", models.PositiveSmallIntegerField(default=20)),
                ("provenance", models.JSONField(default=list)),
                ("started_at", models.DateTimeField(null=True)),
                ("stopped_at", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="catalogue.snapshot",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="catalogue.dataset",
                    ),
                ),
                (
                    "genome",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="catalogue.snapshot",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="TrialAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("fits", models.BooleanField(null=True)),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="community.trialpair",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="TrialTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.TextField()),
                ("key", models.TextField()),
                ("place", models.PositiveSmallIntegerField()),
                ("seeded", models.BooleanField()),
                ("ideal", models.PositiveIntegerField()),
                ("ideal_current", models.PositiveIntegerField()),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="community.trial",
                    ),
                ),
            ],
            options={
                "ordering": ("place", "-seeded"),
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="trialpair",
            name="tag",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairs",
                to="community.trialtag",
            ),
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("item", models.TextField()),
                ("key", models.TextField()),
                ("value", models.SmallIntegerField()),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("key", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("view", "View"),
                            ("click", "Click"),
                            ("search", "Search"),
                            ("up", "Up"),
                            ("down", "Down"),
                        ],
                        max_length=6,
                    ),
                ),
                ("member", models.TextField(blank=True)),
                ("prompted", models.BooleanField(default=False)),
                ("count", models.PositiveBigIntegerField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "day", "key", "kind", "member", "prompted"),
                        name="activity_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("item", models.TextField()),
                ("tag", models.TextField()),
                ("key", models.TextField()),
                (
                    "field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("primary", "Primary object"),
                            ("secondary", "Secondary object"),
                            ("action", "Action"),
                            ("colour", "Colour"),
                        ],
                        max_length=10,
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("site", "Site"),
                            ("api", "Api"),
                            ("study", "Study"),
                            ("prompted", "Prompted"),
                            ("suggested", "Suggested"),
                        ],
                        default="site",
                        max_length=10,
                    ),
                ),
                ("origin", models.CharField(blank=True, db_index=True, max_length=100)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["dataset", "key"], name="applications_of_tag"),
                    models.Index(fields=["dataset", "member", "id"], name="applications_of_member"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "item", "key", "member"), name="application_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=10)),
                ("subject", models.TextField()),
                ("into", models.TextField(blank=True)),
                ("accepted", models.BooleanField()),
                ("kind", models.CharField(blank=True, max_length=10)),
                ("reason", models.TextField(blank=True)),
                ("batch", models.UUIDField()),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        fields=["dataset", "accepted", "decided_at"], name="decisions_in_force"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "action", "subject", "into"), name="decision_once"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(
                            ("accepted", True), models.Q(("action", "weed_item"), _negated=True)
                        ),
                        fields=("dataset", "subject"),
                        name="one_fate_a_tag",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("action__in", ["weed_item", "weed_tag"]), ("into", "")),
                            models.Q(
                                ("action", "merge"),
                                models.Q(("into", ""), _negated=True),
                                models.Q(("into", models.F("subject")), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="only_a_merge_names_another_tag",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("subject", ""), _negated=True),
                        name="decision_has_a_subject",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="HiddenTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("dataset", "key"), name="hidden_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("item", models.TextField()),
                ("key", models.TextField()),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "member", "item", "key"), name="removal_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Retraction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("item", models.TextField()),
                ("key", models.TextField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "item", "key", "member"), name="retraction_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Showing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.TextField()),
                ("item", models.TextField()),
                ("key", models.TextField()),
                (
                    "field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("primary", "Primary object"),
                            ("secondary", "Secondary object"),
                            ("action", "Action"),
                            ("colour", "Colour"),
                        ],
                        max_length=10,
                    ),
                ),
                ("method", models.CharField(max_length=40)),
                ("split", models.TextField()),
                ("basis", models.CharField(max_length=10)),
                ("place", models.PositiveSmallIntegerField()),
                ("tags_before", models.PositiveIntegerField()),
                (
                    "channel",
                    models.CharField(choices=[("site", "Site"), ("api", "Api")], max_length=4),
                ),
                ("shown_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("accepted", "Accepted"), ("typed", "Typed")],
                        max_length=10,
                    ),
                ),
                ("added_at", models.DateTimeField(blank=True, null=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalogue.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "member", "item", "key", "split", "field"),
                        name="showing_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                ("email", models.EmailField(max_length=254)),
                ("moderator", models.BooleanField(default=False)),
                ("blocked", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sign_outs", models.PositiveIntegerField(default=0)),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="community.site",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("site", "external_id"), name="site_member_once"
                    ),
                    models.UniqueConstraint(fields=("site", "email"), name="site_address_once"),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stopped_at", None)),
                fields=("dataset", "way"),
                name="one_trial_a_way",
            ),
        ),
        migrations.AddConstraint(
            model_name="trialanswer",
            constraint=models.UniqueConstraint(fields=("pair", "member"), name="trial_answer_once"),
        ),
        migrations.AddConstraint(
            model_name="trialtag",
            constraint=models.UniqueConstraint(fields=("trial", "key"), name="trial_tag_once"),
        ),
        migrations.AddIndex(
            model_name="trialpair",
            index=models.Index(fields=["tag", "rank"], name="trial_pairs_in_order"),
        ),
        migrations.AddConstraint(
            model_name="trialpair",
            constraint=models.UniqueConstraint(fields=("tag", "item"), name="trial_pair_once"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                fields=("dataset", "item", "key", "member"), name="vote_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.CheckConstraint(
                condition=models.Q(("value", -1), ("value", 1), _connector="OR"),
                name="vote_is_a_thumb",
            ),
        ),
    ]
