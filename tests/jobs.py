"""The worker's part, played in the test's own process."""

from experiment.jobs import queue, runner
from experiment.studies import publishing


def run_due():
    """Run jobs until none is due."""
    while job := queue.due().first():
        runner.run(job.pk)


def publish(study):
    """As the admin does it, but leaving other jobs waiting."""
    publishing.queue_publishing(study, None)
    job = queue.latest(publishing.add_applications, study.subject)
    runner.run(job.pk)
    job.refresh_from_db()
    assert job.state == job.State.DONE, job.error
