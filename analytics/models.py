from django.db import models
from django.utils import timezone

from experiment.studies.models import Study


class Analysis(models.Model):
    """A study's results as of some state of its answers. Figures are redrawn from `result`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    finished_only = models.BooleanField(default=False)
    inputs = models.JSONField()  # changes whenever the result would
    result = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "analyses"
        constraints = [
            models.UniqueConstraint(fields=["study", "finished_only"], name="analysis_once")
        ]

    def __str__(self) -> str:
        return f"Results of {self.study}"
