from django.db import models
from django.db.models import Q
from django.utils import timezone

from experiment.catalogue.models import Dataset
from experiment.community.models.fields import Field


class Application(models.Model):
    """One made since the import. Removing it deletes the row."""

    class Source(models.TextChoices):
        SITE = "site"
        API = "api"
        STUDY = "study"  # published from a study
        PROMPTED = "prompted"  # asked for by seeding on the site
        SUGGESTED = "suggested"  # a recommender's suggestion, accepted

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    member = models.TextField()
    item = models.TextField()
    tag = models.TextField()  # as spelt
    key = models.TextField()
    field = models.CharField(max_length=10, choices=Field, blank=True)  # blank for a free tag
    time = models.DateTimeField(default=timezone.now)
    source = models.CharField(max_length=10, choices=Source, default=Source.SITE)
    # What to take it back by, such as "study:3:17" for a study's 17th participant.
    origin = models.CharField(max_length=100, blank=True, db_index=True)

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "key"], name="applications_of_tag"),
            models.Index(fields=["dataset", "member", "id"], name="applications_of_member"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "item", "key", "member"], name="application_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.tag} on {self.item}"


class Retraction(models.Model):
    """An imported application that its member has removed. The import itself never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    member = models.TextField()
    item = models.TextField()
    key = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "item", "key", "member"], name="retraction_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.key} off {self.item}"


class Removal(models.Model):
    """When a member last removed a live application, so that no study puts it back."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    member = models.TextField()
    item = models.TextField()
    key = models.TextField()
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "member", "item", "key"], name="removal_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.key} off {self.item}"


class Vote(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    member = models.TextField()
    item = models.TextField()
    key = models.TextField()
    value = models.SmallIntegerField()
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "item", "key", "member"], name="vote_once"),
            models.CheckConstraint(condition=Q(value=-1) | Q(value=1), name="vote_is_a_thumb"),
        ]

    def __str__(self) -> str:
        return f"{self.value:+} for {self.key} on {self.item}"


class HiddenTag(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="hidden_once")]

    def __str__(self) -> str:
        return self.key
