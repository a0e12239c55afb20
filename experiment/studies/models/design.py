"""What a researcher sets up."""

import secrets
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from random import Random
from typing import Any

from django.conf import settings as django_settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from experiment.catalogue.models import Dataset, Snapshot
from experiment.naming import Named
from seeding.protocol import Protocol
from seeding.strategies import STRATEGIES


def new_seed() -> int:
    return secrets.randbelow(2**31)


def new_token() -> str:
    return secrets.token_hex(16)


class Study(Named):
    CREATED_BY = "create_study"

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    dataset = models.ForeignKey(Dataset, models.PROTECT, verbose_name="data set")
    corpus = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    # Set once the seed sets are chosen, since it may have to be estimated first.
    genome = models.ForeignKey(Snapshot, models.PROTECT, null=True, blank=True, related_name="+")
    noun = models.CharField(max_length=40)
    credit = models.TextField(blank=True)  # the data set's, here so that no page has to fetch it
    seed = models.PositiveIntegerField(default=new_seed)
    settings = models.JSONField(default=dict)  # every field of the protocol
    simulated = models.BooleanField(default=False)
    # What its results rest on other than observation, and where the data falls short.
    provenance = models.JSONField(default=list)
    shortfalls = models.JSONField(default=list)

    title = models.CharField(max_length=200)
    researcher = models.CharField(max_length=200, blank=True)
    contact = models.CharField(max_length=200, blank=True)
    consent = models.TextField()
    instructions = models.TextField(blank=True)
    thanks = models.TextField(blank=True)

    # The open link, for people without an invitation.
    join_token = models.CharField(max_length=32, unique=True, default=new_token)
    joinable = models.BooleanField(default=False)
    join_limit = models.PositiveIntegerField(default=1000)
    completion_code = models.CharField(max_length=40, blank=True)  # Prolific's

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    time_zone = models.CharField(max_length=60, default="UTC")  # in which its times are edited
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    previewed = models.BooleanField(default=False)
    cloned_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Raised by each withdrawal and exclusion: whatever was derived before it is out of date.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField("created", default=timezone.now)
    opened_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    # When a researcher last opened it, or changed its design, texts or retention.
    attended_at = models.DateTimeField(default=timezone.now)
    retention_days = models.PositiveSmallIntegerField(default=90)  # of addresses, after closing
    erased_at = models.DateTimeField(null=True, blank=True)

    published_at = models.DateTimeField(null=True, blank=True)  # while its tags are on our site
    # For a site that lives elsewhere: when they went there, and a later import of its logs.
    published_elsewhere_on = models.DateField(null=True, blank=True)
    later_logs = models.ForeignKey(
        Dataset, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        verbose_name_plural = "studies"
        ordering = ("-id",)
        permissions = [("see_addresses", "Can see participants' addresses, names and links")]

    @cached_property
    def protocol(self) -> Protocol:
        return Protocol(**self.settings)

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def is_open(self) -> bool:
        """A deadline holds to the second, even if no worker is there to close the study."""
        overdue = self.closes_at is not None and self.closes_at <= timezone.now()
        return self.state == self.State.OPEN and not overdue

    @property
    def may_send(self) -> bool:
        """Whether its mail can go, now or when it opens."""
        return self.is_open or self.is_draft or self.opens_at is not None

    @property
    def erases_at(self) -> datetime | None:
        """When its addresses are due to go. A planned reopening puts that off."""
        if self.erased_at or self.simulated or not self.closed_at:
            return None
        return max(self.closed_at, self.opens_at or self.closed_at) + timedelta(self.retention_days)

    @property
    def published_on(self) -> date | None:
        """The day, in UTC, from which the community could see its applications."""
        here = self.published_at.astimezone(UTC).date() if self.published_at else None
        return self.published_elsewhere_on or here

    @property
    def join_link(self) -> str:
        return django_settings.TAGSEED_URL + reverse("join", args=[self.join_token])

    @property
    def folder(self) -> str:
        """In the storage, for files derived from its answers, in a folder for each revision."""
        return f"studies/{self.pk}"

    def rng(self, *purpose: object) -> Random:
        """Random numbers that follow from the recorded seed, and differ for each purpose."""
        return Random("/".join(map(str, (self.seed, *purpose))))

    def share_with(self, researchers: Iterable[Any]) -> None:
        super().share_with(researchers)
        self.dataset.researchers.add(*researchers)

    def note_attention(self) -> None:
        self.attended_at = timezone.now()
        self.save(update_fields=["attended_at"])

    def locked(self) -> "Study":
        """The row as it is now, held against other changes until the transaction ends."""
        return Study.objects.select_for_update(no_key=True).get(pk=self.pk)


class Condition(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="conditions")
    strategy = models.CharField(max_length=30)  # a name in `seeding.strategies`
    left_out = models.TextField(blank=True)  # why nobody can enter it, if so
    added = models.JSONField(default=dict)  # in an adaptive arm, its applications by item

    class Meta:
        ordering = ("id",)
        constraints = [models.UniqueConstraint(fields=["study", "strategy"], name="arm_once")]

    def __str__(self) -> str:
        return STRATEGIES[self.strategy].label

    @property
    def summary(self) -> str:
        return STRATEGIES[self.strategy].summary.replace("{noun}", self.study.noun)


class SeedTag(models.Model):
    """A candidate tag, with all that pages need from the snapshot."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="seed_tags", db_index=False)
    tag = models.TextField()
    items = models.JSONField()  # ids of the offerable, most popular first
    applications = models.PositiveIntegerField()
    ideal = models.PositiveIntegerField()
    ideal_current = models.PositiveIntegerField()  # ideal items that carry it already

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "tag"], name="seed_tag_once")]

    def __str__(self) -> str:
        return self.tag


class Question(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    position = models.PositiveSmallIntegerField()
    text = models.CharField(max_length=300)

    class Meta:
        ordering = ("position",)
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="question_once")]

    def __str__(self) -> str:
        return self.text


class Consent(models.Model):
    """One version of the consent page. Versions are never changed or removed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    version = models.PositiveIntegerField()
    text = models.TextField()
    researcher = models.CharField(max_length=200, blank=True)
    contact = models.CharField(max_length=200, blank=True)
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("version",)
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="version_once")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class Derived(models.Model):
    """The parent of any stored result of a study's answers, so that a withdrawal reaches it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="derived")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Derived from {self.study}"
