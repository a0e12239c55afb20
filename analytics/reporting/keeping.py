"""Results that are worked out once, and kept until a data set's corpus or a study changes."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from analytics.models import Analysis, Findings, LastingEffect
from analytics.reporting.tables import Result
from experiment.catalogue.models import Dataset, Snapshot
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.progress import Progress, silent

VERSION = version("tagseed")

# Takes the data set, its latest corpus, a progress callback and, by name, any parameters.
Measure = Callable[..., Result]
Inputs = Callable[[Snapshot], Any]
OfStudy = TypeVar("OfStudy", Analysis, LastingEffect)


@dataclass(frozen=True)
class Report:
    """Of a data set. Its parameters and result are JSON, whose keys PostgreSQL reorders."""

    kind: str
    title: str  # of its job, with {} for the data set
    measure: Measure
    inputs: Inputs | None
    page: str  # the name of the page that shows it

    def history(self, dataset: Dataset) -> QuerySet[Findings]:
        """Under any parameters and on any of the data set's corpora, the newest first."""
        inputs = self._inputs(dataset.latest_corpus())
        found = Findings.objects.filter(corpus__dataset=dataset, kind=self.kind, inputs=inputs)
        return found.order_by("-made_at")

    def current(self, dataset: Dataset) -> QuerySet[Findings]:
        return self.history(dataset).filter(corpus=dataset.latest_corpus())

    def stored(self, dataset: Dataset, **parameters: Any) -> Result | None:
        found = self.current(dataset).filter(key=key_of(parameters)).first()
        return found.result if found else None

    def of(self, dataset: Dataset, progress: Progress = silent, **parameters: Any) -> Result:
        return self.stored(dataset, **parameters) or self.afresh(dataset, progress, **parameters)

    def afresh(self, dataset: Dataset, progress: Progress = silent, **parameters: Any) -> Result:
        corpus = dataset.latest_corpus()
        made = {"parameters": parameters, "inputs": self._inputs(corpus)}
        made["result"] = result = self.measure(dataset, corpus, progress, **parameters)
        Findings.objects.update_or_create(
            corpus=corpus, kind=self.kind, key=key_of(parameters), defaults=made
        )
        return result

    def job(self, dataset: Dataset, **parameters: Any) -> dict[str, Any]:
        """What to queue `work_out` with."""
        return {
            "title": self.title.format(dataset),
            "subject": f"{dataset.subject}:{self.kind}:{key_of(parameters)}",
            "report": f"{self.measure.__module__}.{self.measure.__name__}",
            "dataset": dataset.pk,
            "parameters": parameters,
        }

    def _inputs(self, corpus: Snapshot) -> list[Any]:
        return [VERSION, self.inputs(corpus) if self.inputs else ""]


def kept(
    kind: str, title: str, inputs: Inputs | None = None, page: str = ""
) -> Callable[[Measure], Report]:
    """Make a report of a measuring function. `inputs` gives whatever it reads but the corpus."""
    return lambda measure: Report(kind, title, measure, inputs, page or kind)


def key_of(parameters: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(parameters, sort_keys=True).encode()).hexdigest()[:16]


def work_out(*, report: str, dataset: int, parameters: dict[str, Any], progress: Progress) -> str:
    found, wanted = Dataset.of_job(dataset), import_string(report)
    wanted.afresh(found, progress, **parameters)
    return page_url(found, wanted.page)


def keep_for_study(
    model: type[OfStudy],
    study: Study,
    inputs_of: Callable[[Study], Result],
    measure: Callable[[Study], Result],
    **which: Any,
) -> OfStudy:
    """Replaces the row that `which` names. Starts again if anyone withdraws or is excluded."""
    while True:
        # Read first, so that an answer arriving meanwhile leaves this result out of date.
        inputs = inputs_of(study)
        result = measure(study)
        with transaction.atomic():
            if (current := study.locked()).revision == study.revision:
                model.objects.filter(study=study, **which).delete()
                return model.objects.create(study=study, inputs=inputs, result=result, **which)
        study = current
