from django.db import models

from experiment.catalogue.models import Dataset


class Activity(models.Model):
    """A day's count of one kind of use of a tag. Thumbs given on our own site are `Vote` rows."""

    class Kind(models.TextChoices):
        VIEW = "view"
        CLICK = "click"
        SEARCH = "search"
        UP = "up"
        DOWN = "down"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()  # UTC
    key = models.TextField()
    kind = models.CharField(max_length=6, choices=Kind)
    member = models.TextField(blank=True)
    # Seeding on the site put the tag there, so this is no sign of the community's own interest.
    prompted = models.BooleanField(default=False)
    count = models.PositiveBigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "day", "key", "kind", "member", "prompted"], name="activity_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.count} of {self.kind} for {self.key} on {self.day}"
