from django.db import models

from experiment.studies.models import Derived


class Analysis(Derived):
    """A study's results as of some state of its answers. Figures are redrawn from `result`."""

    finished_only = models.BooleanField(default=False)
    inputs = models.JSONField()  # changes whenever the result would
    result = models.JSONField()

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Results of {self.study}"
