from django.db import models

from experiment.catalogue.models import Dataset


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
