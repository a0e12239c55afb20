from django.db import models

from experiment.catalogue.models import Dataset
from experiment.statements import select


class Field(models.TextChoices):
    """What is stored. A data set's own names are only labels, so renaming loses nothing."""

    PRIMARY = "primary", "Primary object"
    SECONDARY = "secondary", "Secondary object"
    ACTION = "action", "Action"
    COLOUR = "colour", "Colour"


class FieldSetup(models.Model):
    """Whether a data set's items are tagged in four fields, and how."""

    class Merging(models.TextChoices):
        VOTE = "vote", "Vote with promotion"
        SUM = "sum", "Sum with promotion"

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    enabled = models.BooleanField(default=False)
    # These three are by field. A field that is missing has its default.
    names = models.JSONField(default=dict)
    kinds = models.JSONField(default=dict)  # of the words to suggest
    starters = models.JSONField(default=dict)  # lists of tags
    only_suggested = models.BooleanField(default=False)
    merging = models.CharField(max_length=4, choices=Merging, default=Merging.VOTE)

    def __str__(self) -> str:
        return f"Fields in {self.dataset}"

    @classmethod
    def switched_on(cls, dataset_id: int) -> "FieldSetup | None":
        return next(iter(select(cls, "dataset_id = %s AND enabled", dataset_id)), None)

    @property
    def labels(self) -> dict[str, str]:
        return {field: self.names.get(field) or usual for field, usual in Field.choices}
