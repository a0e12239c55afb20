import io
import zipfile
from datetime import timedelta
from pathlib import Path
from textwrap import dedent

import openpyxl
import pytest
from django.test import Client
from django.utils import timezone

from experiment.catalogue import store
from experiment.catalogue.models import Dataset, Item
from experiment.community.freezing import freeze
from experiment.community.models import HiddenTag
from experiment.jobs.models import Job
from experiment.workbench.pages import page_url
from seeding.readers.layouts import known
from tests.jobs import run_due
from tests.previews import Preview, staged_files, upload

ADD = "/admin/catalogue/dataset/add/"
LOG = "member,item,tag,time\nann,1,noir,2020-01-02\nbob,1,heist,2021-01-01\n"
ODD = "Our tags, 2024\n\nwho,what,word\nann,1,noir\nbob,2,heist\nbob,1,heist\n"
ODD_COLUMNS = {"log__member": 0, "log__item": 1, "log__tag": 2}


@pytest.fixture
def start(admin_client, settings, tmp_path):
    settings.TAGSEED_HOME = tmp_path
    return lambda **files: Preview(admin_client, ADD, name="mine", **files)


def imported(preview, **changes):
    preview.press("confirm", **changes)
    run_due()
    return store.open_corpus(Dataset.objects.get().latest_corpus())


def test_nothing_is_imported_until_the_preview_is_confirmed(start, admin_user):
    items = upload("items.csv", "item,title\n1,<b>Chinatown (1974)\n")
    preview = start(source=[upload("applications.csv", LOG), items])
    run_due()
    assert not Dataset.objects.exists()
    assert all(
        text in preview.text
        for text in ("Plain tables", "Item details", "heist", "&lt;b&gt;Chinatown")
    )

    posted = preview.values
    preview.press("confirm").press("confirm", **posted)
    run_due()

    dataset = Dataset.objects.get()
    assert Job.objects.filter(title="Import mine").count() == 1
    assert preview.reload().page.redirect_chain[-1][0] == page_url(dataset)
    assert (Item.objects.get().year, list(dataset.researchers.all())) == ("1974", [admin_user])
    assert not staged_files()


def test_unknown_headers_under_a_title_are_mapped_by_hand(start):
    preview = start(source=upload("export.csv", ODD))
    assert "Choose its column" in preview.press("confirm").text

    corpus = imported(preview, noun="photo", **ODD_COLUMNS)

    assert (corpus.folksonomy.tags, corpus.folksonomy.members) == (
        ["heist", "noir"],
        ["ann", "bob"],
    )
    assert Dataset.objects.get().noun == "photo"


def test_a_workbook_is_mapped_on_its_fullest_sheet(start):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this export"])
    sheet = workbook.create_sheet()
    for line in ODD.splitlines()[2:]:
        sheet.append(line.split(","))
    workbook.save(saved := io.BytesIO())

    corpus = imported(start(source=upload("log.xlsx", saved.getvalue())), **ODD_COLUMNS)

    assert len(corpus.folksonomy) == 3


def test_moving_the_header_shows_the_preview_again_before_importing(start):
    preview = start(source=upload("log.csv", "ann,a,noir\nbob,b,heist\n"))

    preview.press("confirm", log__line=0, **ODD_COLUMNS)

    assert not Job.objects.filter(title="Import mine").exists()
    assert len(imported(preview, **ODD_COLUMNS).folksonomy) == 2


def test_each_table_has_a_mapping_of_its_own(start):
    preview = start(
        source=upload("t.csv", LOG),
        metadata=upload("t.csv", "called,title,key\nFog,Wrong,1\n"),
        relevance=upload("t.csv", "fit,what,word\n0.5,1,noir\n"),
        usage=upload("t.csv", "word,a,b,c\nnoir,3,2,1\n"),
    )
    usage = {f"usage__{role}": n for n, role in enumerate(["tag", "views", "clicks", "searches"])}
    scores = {"relevance__relevance": 0, "relevance__item": 1, "relevance__tag": 2}

    corpus = imported(
        preview, log__member="", metadata__item=2, metadata__title=0, **usage, **scores
    )

    assert (corpus.folksonomy.members, corpus.usage.views.tolist()) == ([], [0, 3])
    assert (Item.objects.get().title, Dataset.objects.get().summary["genome_tags"]) == ("Fog", 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"log__tag": 1}, "already used for Item id"),
        ({"log__tags": 0}, "not both"),
        ({"log__tag": 9}, "valid choice"),
        ({"noun": " "}, "required"),
    ],
)
def test_impossible_choices_are_refused(start, changes, message):
    assert message in start(source=upload("log.csv", LOG)).press("confirm", **changes).text
    assert not Job.objects.filter(title="Import mine").exists()


def test_a_failed_import_goes_back_to_the_mapping(start, tmp_path):
    preview = start(source=upload("log.csv", LOG + "cy,1,fog,soon\n")).press("confirm", noun="book")
    run_due()

    assert "log.csv, line 4" in preview.reload().text
    assert str(tmp_path) not in preview.text
    assert len(imported(preview, log__time="").folksonomy) == 3
    assert Dataset.objects.get().noun == "book"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"log.csv": "\n\n"}, "is empty"),
        ({"data.zip": "not one"}, "damaged"),
        ({"a.csv": "x", "b.csv": "y"}, "The upload is not a known data set"),
        ({"scores.csv": "item,tag,relevance\n1,a,1\n"}, "give this as its relevance"),
    ],
)
def test_unusable_files_are_explained_and_not_kept(start, tmp_path, files, message):
    text = start(source=[upload(*file) for file in files.items()]).text

    assert message in text
    assert str(tmp_path) not in text
    assert not staged_files()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_preview_reads_only_the_top_of_a_large_file(start, encoding):
    log = ("item,tag\n" + "1,日本語\n" * 50_000).encode(encoding) + b"\x81\x8d\x00"
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("data/applications.csv", log)

    for file in (upload("data.zip", packed.getvalue()), upload("log.csv", log)):
        assert "日本語" in start(source=file).text


def test_cancelling_removes_the_files(start):
    start(source=upload("log.csv", LOG)).press("cancel")

    assert not staged_files()


def test_an_abandoned_upload_is_removed_after_a_day(start, monkeypatch):
    def hours_later(hours):
        monkeypatch.setattr(timezone, "now", lambda: began + timedelta(hours=hours))
        run_due()
        return {path.name for path in staged_files() if path.suffix == ".csv"}

    began = timezone.now()
    start(source=upload("old.csv", LOG))
    assert hours_later(12) == {"old.csv"}
    start(source=upload("new.csv", LOG))

    assert hours_later(25) == {"new.csv"}
    assert hours_later(37) == set()


def test_an_upload_outlasts_its_day_while_any_job_waits_to_read_it(start, monkeypatch):
    began = timezone.now()
    start(source=upload("log.csv", LOG))
    (token,) = {path.parents[3].name for path in staged_files() if path.suffix == ".csv"}
    waiting = {"arguments": {"upload": token}, "due_at": began + timedelta(days=9)}
    Job.objects.create(function="photos", subject="dataset:1", title="Add photos", **waiting)

    monkeypatch.setattr(timezone, "now", lambda: began + timedelta(days=2))
    run_due()

    assert "log.csv" in {path.name for path in staged_files()}


def test_an_import_whose_worker_died_just_after_storing_it_ends_well(start):
    imported(start(source=upload("log.csv", LOG)))
    job = Job.objects.filter(title="Import mine")
    job.update(state="queued")

    run_due()

    assert (job.get().state, job.get().link) == ("done", page_url(Dataset.objects.get()))


def test_an_upload_is_private(start, django_user_model):
    preview = start(source=upload("log.csv", LOG))
    posted, owner, preview.client = preview.values, preview.client, Client()
    preview.client.force_login(django_user_model.objects.create_superuser("other"))

    assert "heist" not in preview.reload().text
    assert "Carry on" not in preview.text
    for button in ("confirm", "cancel"):
        preview.press(button, **posted)

    assert not Job.objects.filter(title="Import mine").exists()
    assert "heist" in owner.get(preview.url).text


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_rule_17_accents_survive_and_no_genres_listed_is_no_genre(start, encoding):
    movies = upload("movies.csv", "movieId,title,genres\n1,Amélie,(no genres listed)\n", encoding)

    imported(start(source=[upload("tags.csv", "movieId,tag\n1,año\n", encoding), movies]))

    assert Item.objects.values_list("title", "genres", "tags").get() == ("Amélie", "", ["año"])


def test_follows_are_mapped_in_the_preview_and_outlast_a_freeze(start):
    tweets = upload("tweets.csv", "id,user,text\n1,ann,#rain #bike\n2,bob,#spam\n")
    preview = start(source=tweets, follows=upload("graph.csv", "star,fan\nbob,ann\n"))
    imported(preview, follows__member=1, follows__follows=0)
    dataset = Dataset.objects.get()
    HiddenTag.objects.create(dataset=dataset, key="spam")

    frozen = store.open_corpus(freeze(dataset))

    assert frozen.folksonomy.to_frame()["tag"].tolist() == ["rain", "bike"]
    assert frozen.follows.to_dict("records") == [{"member": "ann", "follows": "bob"}]


def test_a_long_text_without_spaces_is_cut_and_not_lost(start):
    imported(start(source=upload("log.csv", f"item,tag,text\n1,rain,{'雨' * 500}\n")))
    assert Item.objects.get().synopsis == "雨" * 399 + "…"


def test_the_import_says_when_tiles_would_show_only_ids(start):
    imported(start(source=upload("log.csv", LOG)))
    assert "tiles show only ids" in Dataset.objects.get().summary["notes"][-1]


def test_the_recipe_for_a_reader_works(start, monkeypatch):
    recipe = (
        (Path(known.__file__).parents[3] / "CONTRIBUTING.md")
        .read_text()
        .partition("## Adding a reader")[2]
    )
    exec(dedent(recipe.split("```")[1].removeprefix("python")), module := {})
    monkeypatch.setattr(known, "LAYOUTS", [module["SHELVES"], *known.LAYOUTS])

    preview = start(source=upload("shelves.log", "ann tags dune: desert, epic\n"))

    assert "Shelves" in preview.text
    corpus = imported(preview)
    assert (corpus.noun, corpus.folksonomy.tags) == ("book", ["desert", "epic"])
