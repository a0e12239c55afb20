"""What `tagseed demo` sets up. Running it again reuses whatever is there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from analytics.explorer.scoring import table_of
from analytics.health.measuring import health_report
from analytics.results.keeping import report_on
from experiment.catalogue import store
from experiment.catalogue.importing import import_dataset, store_reading
from experiment.catalogue.models import Dataset
from experiment.community.suggestions import fitting
from experiment.project import demo_access
from experiment.studies.bots import play_out
from experiment.studies.launch import launch_study
from experiment.studies.models import Participant, Study
from seeding.errors import InputError
from seeding.progress import Progress, part_of
from seeding.readers.dataset import Reading
from seeding.readers.roles.people import Person
from seeding.sample import load_sample

OPEN_PEOPLE = 50
SIMULATED_PEOPLE = 100
_DESIGN: dict[str, Any] = {
    "researcher": "The tagseed demo",
    "contact": "whoever started this demo",
    "seed": 1,
}


@dataclass(frozen=True)
class Demo:
    username: str
    password: str
    link: str
    site: str
    member_link: str
    notes: list[str]


def set_up_demo(
    data: str | None, metadata: Path | None, progress: Progress, *, public: bool = False
) -> Demo:
    dataset = _dataset(data, metadata, part_of(progress, 0, 0.3))
    stem = "demo" if data is None else f"demo-{dataset.name}"

    try:
        participant = next(_unused_participants(stem, dataset, part_of(progress, 0.3, 0.8)))
    except InputError:
        if not Study.objects.filter(dataset=dataset).exists():
            store.delete_dataset(dataset)
        raise
    study = participant.study

    progress(0.8, "Simulating a finished study")
    finished = f"{stem}-simulated"
    Study.objects.filter(name=finished, simulated=True, state=Study.State.DRAFT).delete()
    if not Study.objects.filter(name=finished).exists():
        people = _people(dataset, SIMULATED_PEOPLE)
        simulated, _ = launch_study(finished, dataset, people, simulated=True, **_DESIGN)
        play_out(simulated)
        report_on(simulated)

    progress(0.95, "Checking the data set's health, and scoring its tags")
    health_report.of(dataset)
    table_of(dataset)

    notes = [*dataset.summary["notes"], *(c["note"] for c in study.provenance), *study.shortfalls]
    site = ("", "")
    if data is None or not public:
        site = demo_access.open_site(dataset)
        fitting.fit(dataset)
    else:
        notes.append("The tagging site would show your data to others. Its Site tab turns it on.")
    return Demo(*demo_access.open_account(), participant.link, *site, notes)


def _unused_participants(stem: str, dataset: Dataset, progress: Progress) -> Iterator[Participant]:
    """From the open demo study or, once that is closed or used up, from a new one."""
    for name in _numbered(stem):
        if not Study.objects.filter(name=name).exists():
            people = _people(dataset, OPEN_PEOPLE)
            launch_study(name, dataset, people, opened=True, progress=progress, **_DESIGN)
        # Never someone with an address: that would be a real study that shares the name.
        unused = Participant.objects.filter(email="", started_at=None, declined_at=None)
        yield from unused.filter(study__name=name, study__state=Study.State.OPEN).order_by("number")


def _dataset(data: str | None, metadata: Path | None, progress: Progress) -> Dataset:
    if data is None and metadata:
        raise InputError("--metadata describes the items of --data. Give both, or neither.")
    request = _fingerprint([Path(part) for part in (data, metadata) if part])
    if earlier := Dataset.objects.filter(summary__demo=request).first():
        return earlier
    stem = Path(data).resolve().stem[:60] if data else "sample"
    name = next(name for name in _numbered(stem) if not Dataset.objects.filter(name=name).exists())
    if data is None:
        reading = Reading(load_sample(), "Sample films", Counter(), [])
        dataset = store_reading(reading, name, progress)
    else:
        dataset = import_dataset(data, name, metadata=metadata, progress=progress)
    dataset.summary["demo"] = request
    dataset.save(update_fields=["summary"])
    return dataset


def _fingerprint(sources: list[Path]) -> str:
    """Knows an earlier import again, but not once its files have changed."""
    files = [path for one in sources for path in (one, *sorted(one.rglob("*"))) if path.is_file()]
    state = [(path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return sha256(repr(([one.resolve() for one in sources], state)).encode()).hexdigest()


def _numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _people(dataset: Dataset, size: int) -> list[Person]:
    """Members of the data set, made up to the number with newcomers. None has an address."""
    members = store.open_corpus(dataset.latest_corpus()).folksonomy.members
    drawn = Random(size).sample(members, min(size, len(members)))
    return [Person("", member) for member in drawn + [""] * (size - len(drawn))]
