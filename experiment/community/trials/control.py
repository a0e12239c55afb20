"""Starting and stopping trials."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from experiment.community.freezing import current_corpus
from experiment.community.models import Site, Trial
from experiment.jobs import queue
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress


def start(trial: Trial, owner: Any = None) -> None:
    """Save a new trial. It runs as soon as a job has chosen its tags."""
    if not Site.objects.filter(dataset=trial.dataset, enabled=True).exists():
        raise InputError("A trial needs visitors. Switch the site on first.")
    try:
        with transaction.atomic():
            trial.save()
            title = f"Choose tags for {trial}"
            queue.enqueue(prepare, title=title, subject=trial.subject, owner=owner, trial=trial.pk)
    except IntegrityError as error:
        name = trial.get_way_display()
        raise InputError(f"“{name}” is already running. Stop it to start another.") from error


def prepare(*, trial: int, progress: Progress) -> str | None:
    from experiment.catalogue import store
    from experiment.community.trials.choosing import choose_tags

    if not (found := Trial.objects.filter(pk=trial).first()):
        return None
    current_corpus(found.dataset)  # outside the lock, which a freeze takes
    # So that no freeze removes the snapshot meanwhile, and no trial takes another's tags.
    with store.lock(found.dataset):
        choose_tags(found, progress)
    return page_url(found.dataset, "trials")


def stop(trial: Trial) -> None:
    """One that never began leaves nothing behind."""
    row = Trial.objects.filter(pk=trial.pk, stopped_at=None)
    queue.unschedule(prepare, trial.subject)
    with transaction.atomic():
        if row.update(stopped_at=timezone.now()):
            Trial.objects.filter(pk=trial.pk, started_at=None).delete()
