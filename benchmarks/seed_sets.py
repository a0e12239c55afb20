"""Import, seed sets and enrolment at MovieLens 25M's size: `python -m benchmarks.seed_sets`."""

import os
from tempfile import TemporaryDirectory

import django

from benchmarks.generated import write_people, write_release
from benchmarks.measuring import timed
from tests.installation import Installation

SHARED = ("baseline", "opportunity-gap", "potential", "hybrid")


def through_commands(tagseed: Installation) -> None:
    release = write_release(tagseed.folder / "release")
    people = write_people(tagseed.folder / "people.csv", 1611)
    with timed("command: --help"):
        tagseed.run("--help")
    with timed("command: import_dataset"):
        tagseed.json("import_dataset", release, "--name=large")
    with timed("command: efficiency"):
        tagseed.json("efficiency", "large")
    for strategy in (*SHARED, "personalized"):
        with timed(f"command: seed_tags, {strategy}"):
            tagseed.json("seed_tags", "large", "--strategy", strategy, "--member=100")
    with timed("command: create_study, five arms, 1,611 people"):
        tagseed.json("create_study", "first", "--dataset=large", "--people", people)


def inside_the_server(tagseed: Installation) -> None:
    os.environ.update(tagseed.env, DJANGO_SETTINGS_MODULE="experiment.project.settings")
    django.setup()
    from experiment.catalogue import genomes
    from experiment.catalogue.models import Dataset
    from experiment.studies import enrolment, lifecycle, seed_sets
    from seeding.readers.roles.people import read_people
    from seeding.strategies import rank_for_all

    study = lifecycle.create_study("second", Dataset.named("large"))
    genome = genomes.relevance_for(study.corpus, study.protocol)
    for strategy in SHARED:
        with timed(f"one seed set from the stored snapshot, {strategy}"):
            candidates = genomes.open_candidates(study.corpus, genome, study.protocol)
            for pick in rank_for_all(candidates, strategy, 0)[:20]:
                candidates.offers(pick.tag)
    with timed("job: all shared seed sets and their reserves, stored"):
        seed_sets.choose_seed_sets(study)
    with timed("reading, enrolling and assigning 1,611"):
        enrolment.enrol(study, read_people(tagseed.folder / "people.csv").people)
    with timed(f"job: Personalized for {lifecycle.lacking_seed_sets(study).count()}, stored"):
        seed_sets.choose_seed_sets(study)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        through_commands(installation)
        inside_the_server(installation)
