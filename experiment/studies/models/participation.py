"""Who takes part, what they were shown and what they answered."""

import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from experiment.studies.models.design import Condition, Question, SeedTag, Study


def new_token() -> str:
    return secrets.token_hex(16)


class Participant(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="participants", db_index=False)
    number = models.PositiveIntegerField()  # within the study; results know people only by this
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="participants")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    email = models.EmailField(blank=True)
    name = models.TextField(blank=True)
    member = models.TextField(blank=True)  # their id in the data set
    has_history = models.BooleanField(default=False)

    plan = models.JSONField(default=list)  # their seed tags in page order, fixed at consent
    enrolled_at = models.DateTimeField(default=timezone.now)
    declined_at = models.DateTimeField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    surveyed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="number_once"),
            models.UniqueConstraint(
                fields=["study", "email"], condition=~Q(email=""), name="address_once"
            ),
            models.UniqueConstraint(
                fields=["study", "member"], condition=~Q(member=""), name="member_once"
            ),
        ]

    def __str__(self) -> str:
        return f"P{self.number:04}"

    @property
    def link(self) -> str:
        return settings.TAGSEED_URL + reverse("participate", args=[self.token])

    @property
    def stage(self) -> str:
        reached = {
            "surveyed": self.surveyed_at,
            "finished": self.finished_at,
            "started": self.started_at,
            "declined": self.declined_at,
        }
        return next((stage for stage, time in reached.items() if time), "enrolled")


class SeedSet(models.Model):
    """A strategy's ranking, for a whole condition or, under Personalized, for one person."""

    condition = models.ForeignKey(Condition, models.CASCADE, related_name="seed_sets")
    participant = models.OneToOneField(
        Participant, models.CASCADE, null=True, blank=True, related_name="seed_set"
    )
    # [tag, score, filled], best first. Those past the protocol's number of tags are reserves.
    picks = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["condition"], condition=Q(participant=None), name="shared_seed_set_once"
            )
        ]

    def __str__(self) -> str:
        return f"Seed set of {self.participant or self.condition}"

    @property
    def tags(self) -> list[str]:
        return [tag for tag, _, _ in self.picks]


class Tally(models.Model):
    """Running counts of one tag in one condition, so that dealing a page never scans answers."""

    condition = models.ForeignKey(Condition, models.CASCADE, related_name="tallies", db_index=False)
    seed_tag = models.ForeignKey(SeedTag, models.CASCADE, related_name="+")
    applied = models.JSONField(default=dict)  # by item id
    spent = models.BooleanField(default=False)  # every item has retired

    class Meta:
        constraints = [models.UniqueConstraint(fields=["condition", "seed_tag"], name="tally_once")]

    def __str__(self) -> str:
        return f"{self.seed_tag} in {self.condition}"


class Task(models.Model):
    """One page. It is stored when dealt, so recycling never changes a page that is open."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="tasks", db_index=False
    )
    position = models.PositiveSmallIntegerField()  # from 1
    tally = models.ForeignKey(Tally, models.CASCADE, related_name="tasks")
    tag = models.TextField()
    replaces = models.TextField(blank=True)  # the planned tag, if that had run out
    shown = models.JSONField()  # item ids, in tile order
    chosen = models.JSONField(default=list)
    dealt_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["tally", "dealt_at"], condition=Q(answered_at=None), name="holds")
        ]
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="page_once"),
            models.UniqueConstraint(fields=["participant", "tally"], name="tag_once"),
            models.UniqueConstraint(
                fields=["participant"], condition=Q(answered_at=None), name="one_open_page"
            ),
        ]

    def __str__(self) -> str:
        return f"Page {self.position}: {self.tag}"


class Response(models.Model):
    SCALE = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="responses")
    question = models.ForeignKey(Question, models.CASCADE, related_name="responses")
    value = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "question"], name="response_once"),
            models.CheckConstraint(condition=Q(value__range=(1, 5)), name="response_on_scale"),
        ]

    def __str__(self) -> str:
        return self.SCALE[self.value - 1]
