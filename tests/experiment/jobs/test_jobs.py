import errno
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from experiment.jobs import queue, runner, worker
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from tests.installation import wait_for
from tests.jobs import run_due

pytestmark = pytest.mark.django_db(transaction=True)
calls = []


def note(*, text, progress):
    calls.append(text)
    return "/made/"


def refuse_once(*, progress):
    calls.append("refused")
    if len(calls) == 1:
        raise InputError("Line 3 has no tag.")


def crash(*, progress):
    raise KeyError("oops")


def endless(*, progress):
    wait_for(lambda: progress(0.4, "Counting"))


def in_two_parts(*, progress):
    calls.append("part")
    if len(calls) == 1:
        raise queue.Again


def until_told(*, progress):
    wait_for(lambda: calls)


def long_import(*, progress):
    ask(note, "mail", text="mail")
    wait_for(lambda: calls)
    raise KeyboardInterrupt


def out_of_room(*, progress):
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupted(*, progress):
    raise KeyboardInterrupt


@pytest.fixture(autouse=True)
def forget_calls():
    calls.clear()


def ask(function, subject="test", **given):
    return queue.enqueue(function, title="A test", subject=subject, **given)


def run_in_thread(job):
    runner.run(job.pk)
    connection.close()


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_job_runs_once_however_many_workers_want_it():
    job = ask(note, text="hello")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_in_thread, [job] * 4))

    assert (calls, state(job), job.link) == (["hello"], "done", "/made/")


def test_the_same_work_waits_only_once():
    assert ask(note, text="a") == ask(note, text="a") != ask(note, "other", text="a")


def test_the_admin_shows_an_error_and_can_retry(admin_client):
    job = ask(refuse_once)
    run_due()
    assert "Line 3 has no tag." in admin_client.get(page_url(job)).text

    admin_client.post(page_url(job), {"retry": ""})
    run_due()

    assert (state(job), job.error, job.attempts) == ("done", "", 2)


def test_a_crash_fails_its_job_and_no_other():
    broken, sound = ask(crash), ask(note, text="next")

    run_due()

    assert (state(broken), state(sound)) == ("failed", "done")
    assert "KeyError" in broken.error


def test_the_admin_shows_progress_and_can_cancel_a_running_job(admin_client):
    job = ask(endless)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(run_in_thread, job)
        wait_for(lambda: admin_client.get(page_url(job, "progress")).json()["share"] == 0.4)
        admin_client.post(page_url(job), {"cancel": ""})

    assert state(job) == "cancelled"


def test_a_job_cancelled_while_waiting_never_runs():
    job = ask(note, text="never")

    queue.cancel(job)
    runner.run(job.pk)

    assert (calls, state(job)) == ([], "cancelled")


def test_a_worker_that_is_stopped_hands_its_job_back():
    job = ask(interrupted)

    with pytest.raises(KeyboardInterrupt):
        runner.run(job.pk)

    assert state(job) == "queued"


@pytest.mark.parametrize(("attempts", "after"), [(1, "queued"), (3, "failed")])
def test_the_sweep_at_once_recovers_a_job_whose_worker_died(attempts, after):
    job = ask(note, text="again")
    Job.objects.update(state="running", attempts=attempts, heartbeat_at=timezone.now())

    worker.sweep()

    assert state(job) == after


def test_a_living_worker_keeps_its_job_until_it_falls_silent(monkeypatch):
    monkeypatch.setattr(runner, "HEARTBEAT_SECONDS", 600)
    job = ask(until_told)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(run_in_thread, job)
        wait_for(lambda: state(job) == "running")
        worker.sweep()
        states = [state(job)]
        Job.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=90))
        worker.sweep()
        calls.append("stop")

    assert [*states, state(job)] == ["running", "queued"]


@pytest.mark.parametrize(("before", "after"), [(0, "queued"), (runner.MAX_OUTAGES, "failed")])
def test_a_job_waits_for_room_on_the_disk_but_not_for_ever(before, after):
    job = ask(out_of_room)
    Job.objects.update(attempts=before)

    runner.run(job.pk)

    assert state(job) == after


@pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="needs Redis")
def test_redis_carries_only_committed_jobs_as_json_and_the_sweep_restores_lost_ones():
    import django_rq

    carried = django_rq.get_queue(settings.JOB_QUEUE)
    carried.empty()
    with transaction.atomic():
        ask(note, text="rolled back")
        transaction.set_rollback(True)
    assert carried.count == 0

    job = ask(note, text="kept")
    carried.empty()
    worker.sweep()
    worker.sweep()

    (entry,) = carried.jobs
    assert entry.data.startswith(b'["experiment.jobs.runner.run"')
    assert list(entry.args) == [job.pk]
    carried.delete()


def test_mail_goes_while_another_job_holds_the_worker(settings, monkeypatch):
    settings.REDIS_URL, settings.MAIL_JOBS = "", [f"{__name__}.note"]
    monkeypatch.setattr(signal, "signal", lambda *handler: None)
    ask(long_import)

    with pytest.raises(KeyboardInterrupt):
        worker.work()

    assert dict(Job.objects.values_list("subject", "state")) == {"test": "queued", "mail": "done"}


def test_a_job_can_give_way_to_others_or_wait_for_its_time():
    long = ask(in_two_parts)
    ask(note, text="between")
    later = ask(note, "later", text="later", due_at=timezone.now() + timedelta(hours=1))

    run_due()

    assert calls == ["part", "between", "part"]
    assert (state(long), state(later)) == ("done", "queued")


def test_mail_outlasts_any_number_of_its_workers_deaths(db, settings):
    dead = {"state": Job.State.RUNNING, "attempts": 9, "heartbeat_at": timezone.now()}
    mail = Job.objects.create(function=settings.MAIL_JOBS[0], subject="study:1", **dead)
    other = Job.objects.create(function="an.import", subject="dataset:1", **dead)

    runner.recover_abandoned()

    states = dict(Job.objects.values_list("pk", "state"))
    assert states == {mail.pk: Job.State.QUEUED, other.pk: Job.State.FAILED}
