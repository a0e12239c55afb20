from pathlib import Path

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


class Export(Derived):
    """A study's latest export, kept as one zip file."""

    manifest = models.JSONField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Export of {self.study}"

    @property
    def path(self) -> Path:
        return self.study.folder / f"export-{self.sha256}.zip"
