"""What people were shown, and what they answered."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from experiment.studies.models.design import Condition, Question, SeedTag, Study
from experiment.studies.models.people import Participant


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


class Lead(models.Model):
    """A tag that an adaptive arm could deal, and what a page of it now promises."""

    condition = models.ForeignKey(Condition, models.CASCADE, related_name="leads", db_index=False)
    tag = models.TextField()
    prospect = models.JSONField()
    promise = models.FloatField(null=True)  # None once its items have all retired

    class Meta:
        indexes = [models.Index(fields=["condition", "-promise", "id"], name="best_leads")]
        constraints = [models.UniqueConstraint(fields=["condition", "tag"], name="lead_once")]

    def __str__(self) -> str:
        return self.tag


class TaskManager(models.Manager["Task"]):
    def answered(self, study: Study) -> models.QuerySet["Task"]:
        return self.filter(participant__study=study, answered_at__isnull=False)

    def counted(self, study: Study) -> models.QuerySet["Task"]:
        """The pages that results rest on."""
        return self.answered(study).filter(participant__exclusion="")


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
    unseen = models.JSONField(default=list)  # marked as not seen, where the protocol asks
    dealt_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)

    objects = TaskManager()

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

    @property
    def seconds(self) -> float | None:
        return (self.answered_at - self.dealt_at).total_seconds() if self.answered_at else None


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
