"""The report's speed: `python -m benchmarks.report DATA_FOLDER [PARTICIPANTS [FOLDER]]`.

First a simulated study of the paper's size on hetrec-movielens, then made-up answers from very
many people. Given a FOLDER, the installation is kept there, and its studies are used again.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks import large_study
from benchmarks.measuring import show
from tests.files import write_sample
from tests.installation import PROGRAM, Installation

ENROLLED, ANSWERED, FINISHED = 1611, 279, 191


def build_paper_sized(name: str) -> None:
    from experiment.catalogue import store
    from experiment.catalogue.models import Dataset
    from experiment.studies import arms, bots
    from experiment.studies.launch import launch_study
    from experiment.studies.models import Participant
    from seeding.readers.roles.people import Person

    dataset = Dataset.named("movielens")
    members = store.open_corpus(dataset.latest_corpus()).folksonomy.members[:ANSWERED]
    people = [Person(f"p{n}@example.org", member) for n, member in enumerate(members)]
    study, _ = launch_study(name, dataset, people, simulated=True, seed=1)
    bots.play_out(study)
    rng = study.rng("benchmark")
    for person in rng.sample(list(study.participants.order_by("number")), ANSWERED - FINISHED):
        person.tasks.filter(position__gt=rng.randint(1, 19)).delete()
        person.responses.all().delete()
        person.finished_at, person.surveyed_at, person.step = None, None, Participant.Step.TAGS
        person.save()
    silent = [Participant(has_history=True) for _ in range(ENROLLED - ANSWERED)]
    Participant.objects.bulk_create(arms.place(study, silent))


def time_report(folder: Path, name: str) -> None:
    files = ["--html", folder / f"{name}.html", "--tables", folder / name]
    start = time.perf_counter()
    with subprocess.Popen([PROGRAM, "report", name, *files], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    cpu = usage.ru_utime + usage.ru_stime
    show(
        f"{name}: report, with all files (CPU {cpu:.1f} s)", f"{time.perf_counter() - start:.1f} s"
    )
    show("  peak memory", f"{usage.ru_maxrss / 1e3:.0f} MB")


def time_page(name: str) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from experiment.studies.models import Study
    from experiment.workbench.pages import page_url

    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(
        User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)[0]
    )
    url, walls, cpus = page_url(Study.named(name), "results"), [], []
    for _ in range(7):
        wall, cpu = time.perf_counter(), time.process_time()
        assert "Table 4" in client.get(url).text
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    wall, cpu = (1000 * statistics.median(times) for times in (walls, cpus))
    show(f"  Results page, median of 7 (CPU {cpu:.0f} ms)", f"{wall:.0f} ms")


def main(tagseed: Installation, data: Path, size: int) -> None:
    os.environ.update(tagseed.env, DJANGO_SETTINGS_MODULE="experiment.project.settings")
    fresh = not (tagseed.folder / "home").exists()
    if fresh:
        tagseed.json("import_dataset", data / "hetrec-movielens", "--name=movielens")
        tagseed.json("import_dataset", write_sample(tagseed.folder / "films"), "--name=films")
    django.setup()
    if fresh:
        build_paper_sized("paper")
        large_study.build("large", size, size * 95 // 100, size * 85 // 100)
    for name in ("paper", "large"):
        time_report(tagseed.folder, name)
        time_page(name)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Installation([*sys.argv[3:], scratch][0]) as installation:
        people = int(sys.argv[2]) if sys.argv[2:] else 100_000
        main(installation, Path(sys.argv[1]).resolve(), people)
