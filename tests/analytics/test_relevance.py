from dataclasses import replace

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError
from scipy import stats

from analytics.relevance import answers
from experiment.catalogue import genomes, judged, store
from experiment.catalogue.models import Dataset
from experiment.studies.lifecycle import close_study
from experiment.studies.models import Study, Task
from experiment.studies.withdrawal import exclude, withdraw
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.protocol import Protocol
from tests.corpora import corpus_of
from tests.fixtures import sample, stored
from tests.jobs import run_due
from tests.previews import Preview, staged_files, upload
from tests.volunteer import Tab

# A job that runs for long reports from another connection.
pytestmark = pytest.mark.django_db(transaction=True)


def table(rows):
    return "item,tag,score\n" + "".join(f"{item},{tag},{score}\n" for item, tag, score in rows)


def survey(tags=slice(0, 4)):
    """Answers that follow the sample's own genome."""
    genome = sample().genome
    scores = genome.scores.toarray()[tags, :50]
    return [
        (item, tag, round(1 + 4 * float(score)))
        for tag, row in zip(genome.tags[tags], scores, strict=True)
        for item, score in zip(genome.items[:50], row, strict=True)
    ]


@pytest.fixture
def dataset(db):
    return stored(replace(sample(), genome=None))


@pytest.fixture
def file(tmp_path):
    def write(rows, name="answers.csv"):
        (tmp_path / name).write_text(table(rows))
        return tmp_path / name

    return write


@pytest.fixture
def page(admin_client, dataset):
    def visit(**posted):
        url = page_url(dataset, "relevance")
        if posted:
            admin_client.post(url, posted)
        for _ in range(2):
            run_due()
            admin_client.get(url)
        return admin_client.get(url).text

    return visit


@pytest.fixture
def finished(make_study):
    study = make_study(2, ["potential"], tags_per_participant=2)
    for person in study.participants.all():
        Tab(person.link).finish()
    close_study(study)
    return Study.objects.get(pk=study.pk)


def estimate(dataset):
    return genomes.relevance_for(dataset.latest_corpus(), Protocol())


def test_an_imported_genome_is_checked_as_it_is(command, file):
    relevance = {"noir": {"1": 1.0, "2": 0.5, "3": 0.0}}
    stored(corpus_of([("a", "1", "noir"), ("a", "4", "noir")], relevance), "scored")
    rows = [(1, "Noir", 4), (2, "noir", 5), (3, "noir", 2), (4, "noir", 1), (1, "noir", -1)]

    result = command("check_relevance", "scored", file(rows), "--json")

    assert (result["answers"], result["unscored"], result["provenance"]) == (4, 1, [])
    assert result["mae"] == pytest.approx((1 + 2 + 1 + 2) / 4)
    assert result["auc"] == stats.mannwhitneyu([1, 0.5], [0, 0.5]).statistic / 4


def test_pairs_that_the_estimate_learnt_from_are_left_out_and_counted(command, file, tmp_path):
    log = tmp_path / "log.csv"
    sample().folksonomy.to_frame().to_csv(log, index=False)
    learnt = file(survey()[::2], "learnt.csv")
    imported = command("import_dataset", log, "--name", "own", "--judgements", learnt, "--json")
    shouted = [(item, tag.upper(), score) for item, tag, score in survey()]

    result = command("check_relevance", "own", file(shouted), "--json")

    assert (imported["judgements"], result["trained_on"], result["answers"]) == (100, 100, 100)
    assert result["auc"] > 0.7
    assert "100 judgements" in result["provenance"][0]["note"]
    assert "No answer is left" in command("check_relevance", "own", learnt)
    with pytest.raises(CommandError, match=r"absent\.csv"):
        command("check_relevance", "own", tmp_path / "absent.csv")


def test_judgements_come_with_an_import_in_the_admin(admin_client):
    files = {
        "source": upload("log.csv", "item,tag\n1,noir\n"),
        "judgements": upload("said.csv", "item,tag,verdict\n1,noir,4\n"),
    }
    preview = Preview(admin_client, "/admin/catalogue/dataset/add/", name="mine", **files)

    preview.press("confirm", judgements__score=2)
    run_due()

    assert judged.training_judgements(Dataset.objects.get().latest_corpus()).score.tolist() == [4]


def test_an_estimate_without_the_encoder_gives_way_to_one_with_it(dataset, monkeypatch, page):
    with monkeypatch.context() as away:
        away.setattr(genomes, "text_encoder", lambda _: None)
        without = estimate(dataset)
        assert estimate(dataset) == without
        assert "could not be downloaded" in page()

    assert "No text encoder" in store.open_genome(without).provenance.note
    assert "MiniLM" in store.open_genome(estimate(dataset)).provenance.note
    assert "could not be downloaded" not in page(again="")


def test_the_encoder_can_be_turned_off(dataset, settings, page):
    settings.TAGSEED_ENCODER = "off"

    assert "No text encoder" in page()
    assert "could not be downloaded" not in page()


def test_uploaded_judgements_change_the_next_estimate_but_no_study(page, dataset, study):
    assert "nothing to compare" in page()

    for _ in range(2):
        text = page(judgements=upload("<b>.csv", table(survey())), kind="judgements")

    assert all(part in text for part in ("200 judgements", "held-out", "0.895", "&lt;b&gt;.csv"))
    assert estimate(dataset) != study.genome == Study.objects.get().genome
    assert not staged_files()
    assert "nothing to compare" in page(remove_file=dataset.snapshots.get(kind="judgements").pk)
    assert estimate(dataset) == study.genome


def test_judgements_for_checking_change_no_estimate(page, dataset):
    before = estimate(dataset)

    text = page(judgements=upload("said.csv", table(survey())), kind="checks")

    assert "200 <small>uploaded answers" in text
    assert estimate(dataset) == before


def test_a_bad_upload_says_what_is_wrong_and_adds_nothing(page, dataset):
    text = page(judgements=upload("said.csv", table([(1, "noir", 10)])), kind="judgements")

    assert "said.csv, line 2" in text
    assert judged.training_judgements(dataset.latest_corpus()) is None


def test_a_finished_studys_answers_count_until_their_people_leave(page, dataset, finished):
    corpus, (first, second) = dataset.latest_corpus(), finished.participants.all()
    task = first.tasks.first()
    Task.objects.filter(pk=task.pk).update(unseen=task.shown[-1:])

    assert "23 judgements" in page(add_study=finished.pk)
    assert judged.training_judgements(corpus).score.value_counts().to_dict() == {1: 15, 5: 8}
    withdraw(first)
    assert "12 judgements" in page()
    exclude(second, "Too quick")
    assert judged.training_judgements(corpus) is None
    assert store.open_genome(estimate(dataset)).provenance.note.count("judgements") == 0
    page(remove_study=finished.pk)
    assert not answers.judging_studies(dataset.pk)


@pytest.mark.parametrize("change", [{"simulated": True}, {"state": "open"}])
def test_only_a_closed_study_of_real_people_counts(dataset, finished, change):
    answers.add_answers(finished)
    Study.objects.update(**change)

    assert judged.training_judgements(dataset.latest_corpus()) is None
    with pytest.raises(InputError, match="closed study of real people"):
        answers.add_answers(finished)


def test_another_researchers_study_is_neither_named_nor_added(client, dataset, finished):
    guest = User.objects.create_user("guest", is_staff=True)
    guest.user_permissions.set(Permission.objects.filter(codename__regex="_(dataset|study)$"))
    dataset.researchers.add(guest)
    client.force_login(guest)

    text = client.post(page_url(dataset, "relevance"), {"add_study": finished.pk}, follow=True).text

    assert "Once a study of real people" in text
    assert not answers.judging_studies(dataset.pk)
