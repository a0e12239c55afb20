"""Which snapshots the API answers from. Estimating relevance is left to a job."""

from experiment.api.models import Estimate, Key
from experiment.catalogue import genomes
from experiment.catalogue.models import Snapshot
from experiment.jobs import queue
from experiment.jobs.models import Job
from seeding.progress import Progress
from seeding.protocol import Protocol


class NotReady(Exception):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


def snapshots_for(key: Key) -> tuple[Snapshot, Snapshot]:
    """The newest corpus that has relevance scores, and those scores."""
    dataset = key.dataset
    corpus = dataset.latest_corpus()
    if imported := dataset.snapshots.filter(kind=Snapshot.Kind.GENOME, basis="").first():
        return corpus, imported
    ready = Estimate.objects.filter(dataset=dataset).select_related("corpus", "genome").first()
    if ready is None or ready.corpus != corpus:
        job = _job_for(key, corpus)
        if ready is None and job.unfinished:
            raise NotReady("Relevance is being estimated. Ask again shortly.", 5)
        if ready is None:
            raise NotReady(
                "Relevance could not be estimated. A researcher can see why under Jobs.",
                queue.REST_AFTER_FAILURE.seconds,
            )
    return ready.corpus, ready.genome


def estimate_relevance(*, corpus: int, progress: Progress) -> None:
    if found := Snapshot.objects.filter(pk=corpus).first():
        genome = genomes.relevance_for(found, Protocol(), progress)
        pair = {"corpus": found, "genome": genome}
        Estimate.objects.update_or_create(dataset_id=found.dataset_id, defaults=pair)


def _job_for(key: Key, corpus: Snapshot) -> Job:
    subject = f"{key.dataset.subject}:api"
    if job := queue.pending(estimate_relevance, subject):
        return job
    title = f"Estimate relevance in {key.dataset} for the API"
    return queue.enqueue(
        estimate_relevance, title=title, subject=subject, owner=key.maker, corpus=corpus.pk
    )
