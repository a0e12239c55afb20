from django.db import models
from django.db.models import Q

from experiment.catalogue.models import Dataset, Snapshot
from seeding.strategies import STRATEGY_LABELS


class Trial(models.Model):
    """One way of seeding a site, from its start to its stop. It is never restarted."""

    class Way(models.TextChoices):
        PROMPT = "prompt", "Questions on pages"
        WEEK = "week", "Tag of the week"
        CLOUD = "cloud", "Places in clouds"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="trials")
    way = models.CharField(max_length=10, choices=Way)
    strategy = models.CharField(max_length=30)
    randomised = models.BooleanField(default=True)
    seed = models.PositiveIntegerField()
    size = models.PositiveSmallIntegerField(default=20)  # tags to seed, controls aside
    cloud_percent = models.PositiveSmallIntegerField(default=20)

    # Set together, once the tags are chosen.
    corpus = models.ForeignKey(Snapshot, models.RESTRICT, null=True, related_name="+")
    genome = models.ForeignKey(Snapshot, models.RESTRICT, null=True, related_name="+")
    provenance = models.JSONField(default=list)
    started_at = models.DateTimeField(null=True)

    stopped_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        ordering = ("-id",)
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "way"], condition=Q(stopped_at=None), name="one_trial_a_way"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_way_display()}, {STRATEGY_LABELS[self.strategy]}"

    @property
    def subject(self) -> str:
        return f"{self.dataset.subject}:trial:{self.pk}"


class TrialTag(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="tags", db_index=False)
    tag = models.TextField()
    key = models.TextField()
    # From 0, best first. A seeded tag shares its place with its control.
    place = models.PositiveSmallIntegerField()
    seeded = models.BooleanField()
    ideal = models.PositiveIntegerField()
    ideal_current = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()
        ordering = ("place", "-seeded")
        constraints = [models.UniqueConstraint(fields=["trial", "key"], name="trial_tag_once")]

    def __str__(self) -> str:
        return self.tag


class TrialPair(models.Model):
    """An ideal item of a tag. A control's are kept only to measure its coverage."""

    tag = models.ForeignKey(TrialTag, models.CASCADE, related_name="pairs", db_index=False)
    item = models.TextField(db_index=True)
    # Among the tag's offerable items, most popular first; null if the item carried the tag.
    rank = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["tag", "rank"], name="trial_pairs_in_order")]
        constraints = [models.UniqueConstraint(fields=["tag", "item"], name="trial_pair_once")]

    def __str__(self) -> str:
        return f"{self.tag} on {self.item}"


class TrialAnswer(models.Model):
    """Kept whatever was said, so that nobody is asked twice."""

    pair = models.ForeignKey(TrialPair, models.CASCADE, related_name="answers", db_index=False)
    member = models.TextField()
    fits = models.BooleanField(null=True)  # null is "not sure"

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["pair", "member"], name="trial_answer_once")]

    def __str__(self) -> str:
        return f"Answer on {self.pair}"
