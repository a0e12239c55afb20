import csv
import hashlib
import io
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from zipfile import ZipFile

import duckdb
import openpyxl
import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection
from django.db.models import F

from analytics.export import archive
from analytics.export.folder import export_to
from analytics.models import Export
from experiment import spreadsheets
from experiment.jobs.models import Job
from experiment.jobs.queue import Again
from experiment.storage.files import storage
from experiment.studies import lifecycle, withdrawal
from experiment.studies.bots import play_out
from experiment.studies.launch import launch_study
from experiment.studies.models import Participant, Response, SeedSet, Task
from experiment.workbench.pages import page_url
from seeding.protocol import Protocol
from seeding.readers.roles.applications import read_applications
from seeding.readers.roles.people import Person
from tests.fixtures import sample, stored
from tests.jobs import run_due
from tests.volunteer import Tab

AWKWARD = ["=1+1", "@x", "-ish", "+1", "'=x", "007", "9/11", "NA", 'é, "so"', "{=A1}", "<r>&</r>"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "it's [out]"


def rows(folder, table):
    with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def parquet(folder, table, columns="*"):
    return duckdb.sql(
        f"SELECT {columns} FROM read_parquet(?)", params=[f"{folder}/{table}.parquet"]
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def people(study):
    """One who finished, one who stopped, one excluded, one who withdrew, and one who never came."""
    everyone = list(study.participants.order_by("condition__strategy"))
    everyone.sort(key=lambda one: one.condition.strategy == "personalized")  # whose rows are pooled
    # Numbers are drawn at random, and the tests name them.
    study.participants.update(number=F("number") + len(everyone))
    for number, person in enumerate(everyone, 1):
        person.number = number
        person.save(update_fields=["number"])
    done, stopped, excluded, gone, _ = everyone
    for person in (done, excluded, gone):
        Tab(person.link).finish()
    tab = Tab(stopped.link).submit()
    tab.submit(tab.tiles[3:])
    withdrawal.exclude(excluded, "Too quick")
    withdrawal.withdraw(gone)
    return everyone


def test_applications_give_the_reported_gains_even_if_members_share_the_pseudonyms(command, out):
    folksonomy = sample().folksonomy
    members = [f"P{n + 1:04}" for n in range(len(folksonomy.members))]
    dataset = stored(replace(sample(), folksonomy=replace(folksonomy, members=members)))
    listed = [Person(f"{member}@example.org", member) for member in members[:6]]
    protocol = Protocol(tags_per_participant=3)
    study, _ = launch_study(
        "s", dataset, listed, ["hybrid", "personalized"], opened=True, protocol=protocol
    )
    for person in study.participants.all():
        Tab(person.link).answer_pages()
    withdrawal.exclude(person, "Too quick")

    command("export", "s", out)

    def gain(path):
        return pytest.approx(
            command("efficiency", "films", "--add", path, "--json")["gain"], abs=1e-12
        )

    report = command("report", "s", "--json")
    assert report["gain"] == gain(out / "applications.csv")
    header, *lines = (out / "applications.csv").read_text().splitlines()
    for name, arm in report["conditions"].items():
        (out / "arm.csv").write_text("\n".join([header, *(n for n in lines if f",{name}," in n)]))
        assert arm["gain"] == gain(out / "arm.csv")


@pytest.fixture
def personalized(db):
    listed = [
        Person(f"{n}@example.org", one) for n, one in enumerate(sample().folksonomy.members[:3])
    ]
    protocol = Protocol(tags_per_participant=3)
    study, _ = launch_study(
        "s", stored(sample()), listed, ["personalized"], opened=True, protocol=protocol
    )
    for person in study.participants.all():
        Tab(person.link).answer_pages()
    study.waves.update(seed=424242)
    return study


def test_personal_tags_and_the_samples_seed_stay_out_unless_asked_for(command, personalized, out):
    command("export", "s", out, "--format=csv", "--identifying")
    linked = rows(out, "applications")
    assert {row["member"] for row in linked} == {"P0001", "P0002", "P0003"}
    assert rows(out, "waves")[0]["seed"] == "424242"

    command("export", "s", out, "--format=csv")

    pooled = rows(out, "applications")
    assert [(r["tag"], r["item"]) for r in pooled] == sorted((r["tag"], r["item"]) for r in linked)
    assert [row["member"] for row in pooled] == [f"pooled-{n + 1}" for n in range(len(linked))]
    assert {row["time"] + row["page"] + row["finished"] for row in pooled} == {""}
    assert {row["tag"] + row["item"] + row["replaced_tag"] for row in rows(out, "tiles")} == {""}
    assert rows(out, "waves")[0]["seed"] == ""
    assert json.loads((out / "manifest.json").read_text())["seeds"]["waves"] == {}


def test_a_members_tags_need_the_permission_to_see_addresses(client, admin_client, personalized):
    study, colleague = personalized, User.objects.create(username="colleague", is_staff=True)
    study.researchers.add(colleague)
    client.force_login(colleague)
    page, download = page_url(study, "export"), page_url(study, "download_export")

    for asker, status in ((client, 200), (admin_client, 302)):
        asker.post(page, {"formats": ["csv"], "identifying": "on"})
        run_due()
        assert Export.objects.get().manifest["identifying"] == (asker is admin_client)
        assert client.get(download).status_code == status
    first = f"</span> {study.participants.get(number=1).tasks.get(position=1).tag}<"
    for url, personal in (
        (page_url(study, "person", 1), first),
        (page_url(study, "seed_sets"), "for P0001"),
    ):
        assert personal in admin_client.get(url).text
        assert personal not in client.get(url).text


def test_rule_18_text_stays_text_and_negative_numbers_are_left_alone(
    command, participant, tmp_path
):
    Tab(participant.link).answer_pages()
    task = participant.tasks.get(position=1)
    participant.tasks.exclude(pk=task.pk).delete()
    participant.tasks.update(tag="=1+1", shown=AWKWARD, chosen=AWKWARD)
    SeedSet.objects.update(picks=[["-ish", -0.5, False]])

    command("export", "study", tmp_path)

    written = rows(tmp_path, "applications")
    assert [row["item"] for row in written] == [f"'{text}" for text in AWKWARD[:5]] + AWKWARD[5:]
    assert {(row["tag"], row["score"]) for row in rows(tmp_path, "seed_sets")} == {
        ("'-ish", "-0.5")
    }
    read = read_applications(tmp_path / "applications.csv")
    assert (list(read["item"]), set(read["tag"])) == (AWKWARD, {"=1+1"})
    book = openpyxl.load_workbook(tmp_path / "study.xlsx")
    cells = book["applications"]["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in AWKWARD]
    assert book["seed_sets"]["D2"].value == -0.5
    assert parquet(tmp_path, "applications", "item").fetchall() == [(text,) for text in AWKWARD]


def test_rule_19_row_counts_equal_the_databases_and_the_manifest_states_them(
    command, study, people, tmp_path
):
    command("export", "study", tmp_path)

    manifest = json.loads((tmp_path / "manifest.json").read_text())
    book = openpyxl.load_workbook(tmp_path / "study.xlsx")
    codebook = rows(tmp_path, "codebook")
    in_database = {
        "applications": sum(len(task.chosen) for task in Task.objects.counted(study)),
        "tiles": sum(len(task.shown) for task in Task.objects.all()),
        "participants": 4,
        "survey": Response.objects.count(),
        "questions": 17,
        "seed_sets": sum(len(one.picks) for one in SeedSet.objects.filter(participant=None)),
        "waves": 1,
        "consents": 1,
    }
    assert manifest["rows"].items() >= in_database.items()
    assert (in_database["applications"], manifest["withdrawn"]) == (9, 1)
    for table, count in manifest["rows"].items():
        written, typed = rows(tmp_path, table), parquet(tmp_path, table)
        assert len(written) == len(typed) == book[table].max_row - 1 == count
        described = [row["column"] for row in codebook if row["table"] == table and row["meaning"]]
        assert list(written[0]) == typed.columns == [c.value for c in book[table][1]] == described
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in contents(tmp_path).items()}
    del hashes["manifest.json"]
    assert {name: file["sha256"] for name, file in manifest["files"].items()} == hashes
    assert (manifest["seeds"]["study"], manifest["snapshots"]["corpus"]) == (7, study.corpus.digest)


def test_rule_20_times_carry_an_offset(command, participant, tmp_path):
    Tab(participant.link).finish()
    answered = participant.tasks.get(position=1).answered_at

    command("export", "study", tmp_path)

    times = [
        datetime.fromisoformat(row[column["column"]])
        for column in rows(tmp_path, "codebook")
        if column["type"] == "time"
        for row in rows(tmp_path, column["table"])
        if row[column["column"]]
    ]
    assert {time.utcoffset() for time in times} == {timedelta(0)}
    in_sheet = openpyxl.load_workbook(tmp_path / "study.xlsx")["applications"]["D2"].value
    assert in_sheet == rows(tmp_path, "applications")[0]["time"]
    assert datetime.fromisoformat(in_sheet) == answered
    typed = parquet(tmp_path, "applications", "typeof(time), epoch(time)").fetchall()[0]
    assert typed == ("TIMESTAMP WITH TIME ZONE", pytest.approx(answered.timestamp(), abs=1e-5))


def test_tiles_keep_their_places_and_an_open_page_has_no_answer(command, people, out):
    command("export", "study", out, "--format=csv")

    first, second = people[1].tasks.order_by("position")
    tiles = [row for row in rows(out, "tiles") if row["member"] == "P0002"]
    assert [row["item"] for row in tiles] == first.shown + second.shown
    assert "".join(row["place"] for row in tiles) == "123456" * 2
    assert [row["ticked"] for row in tiles] == ["false"] * 3 + ["true"] * 3 + [""] * 6
    assert (float(tiles[0]["seconds"]), tiles[6]["seconds"]) == (first.seconds, "")
    assert {row["member"] for row in rows(out, "tiles") if row["excluded"] == "true"} == {"P0003"}


def test_nothing_that_leads_to_a_person_is_exported(command, study, people, out):
    for one in study.participants.filter(withdrawn_at=None):
        one.name, one.member = f"Zoë Quill{one.number}", f"member-{one.number}"
        one.recruit_id, one.recruit_details = f"recruit-{one.number}", {"SESSION_ID": "visit-9"}
        one.save()
    withdrawal.exclude(people[2], f"Zoë Quill3 (recruit-3) is {people[0].email}, {people[0].link}")
    study.consent = "Write to lab@example.org.\r\nThank you.\nGoodbye."
    lifecycle.record_consent(study)

    command("export", "study", out, "--format=csv")

    everything = b"".join(contents(out).values()).decode()
    secrets = ["example.org", "Quill", "member-", "recruit-", "visit-9", "P0004", study.join_token]
    assert [s for s in secrets + [one.token for one in people] if s in everything] == []
    assert rows(out, "consents")[1]["text"] == "Write to [removed].\r\nThank you.\nGoodbye."


def test_a_simulated_study_says_so(command, make_study, out):
    play_out(make_study(5, opened=False, simulated=True, tags_per_participant=2))

    manifest = command("export", "study", out, "--json")

    assert manifest["simulated"]
    assert "Simulated data set" in openpyxl.load_workbook(out / "study.xlsx")["about"]["A2"].value
    assert {row["simulated"] for row in rows(out, "applications")} == {"true"}


def test_a_table_too_long_for_a_sheet_is_left_out_in_words(command, study, out, monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 16)
    with pytest.raises(CommandError, match="CSV or Parquet"):
        command("export", "study", out, "--format=xlsx")
    assert not out.exists()

    assert "too few for: questions" in command("export", "study", out)

    assert "questions" not in openpyxl.load_workbook(out / "study.xlsx")
    assert len(rows(out, "questions")) == 17


def test_only_an_earlier_export_of_the_study_is_replaced(command, study, make_study, out):
    make_study(name="other")
    command("export", "study", out)
    (out / "analysis.R").write_text("mine")

    command("export", "study", out, "--format=csv")

    assert {path.suffix for path in out.iterdir()} == {".csv", ".json", ".txt", ".R"}
    (out / "tiles.csv").write_text("edited")
    before = contents(out)
    for arguments in (("study", out), ("other", out), ("study", out / "analysis.R")):
        with pytest.raises(CommandError, match="folder"):
            command("export", *arguments)
    assert contents(out) == before


def test_an_interrupted_export_leaves_the_earlier_one(study, participant, out):
    export_to(study, out, ["csv"])
    before = contents(out)
    Tab(participant.link).finish()

    def interrupt(share, step):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_to(study, out, ["csv"], interrupt)
    assert contents(out) == before


@pytest.mark.django_db(transaction=True)
def test_people_answer_during_an_export_without_showing_in_it(study, out):
    early, late, *_ = study.participants.order_by("number")
    Tab(early.link).finish()

    def finish():
        Tab(late.link).finish()
        connection.close()

    def meanwhile(share, step):
        if step.startswith("Reading pages"):
            with ThreadPoolExecutor() as pool:
                pool.submit(finish).result()

    export_to(study, out, ["csv"], meanwhile)

    assert Participant.objects.exclude(surveyed_at=None).count() == 2
    assert [row["member"] for row in rows(out, "participants") if row["started_at"]] == ["P0001"]
    assert {row["member"] for row in rows(out, "survey") + rows(out, "tiles")} == {"P0001"}


def test_the_admin_keeps_one_zip_until_someone_withdraws(admin_client, study, participant):
    Tab(participant.link).finish()
    page, download = page_url(study, "export"), page_url(study, "download_export")
    assert "Choose at least one" in admin_client.post(page).text
    for _ in range(2):
        admin_client.post(page, {"formats": ["csv", "xlsx"]})
        admin_client.post(page, {"formats": ["csv", "xlsx"]})
        run_due()

    assert Job.objects.filter(state="done").count() == 2
    assert list(storage.files_in(study.folder)) == [Export.objects.get().stored_name]
    assert download in admin_client.get(page).text
    packed = ZipFile(io.BytesIO(admin_client.get(download).getvalue()))
    assert packed.read("applications.csv").count(str(participant).encode()) == 6

    withdrawal.withdraw(participant)

    assert not storage.files_in(study.folder)
    assert "was removed when someone withdrew" in admin_client.get(download, follow=True).text


@pytest.mark.parametrize("moment", ["Writing tiles", "Writing the workbook", "Packing waves.csv"])
def test_a_withdrawal_during_the_job_starts_it_again(study, participant, moment):
    def withdraw(share, step):
        if step == moment:
            withdrawal.withdraw(participant)

    with pytest.raises(Again):
        archive.make_archive(study=study.pk, formats=["csv", "xlsx"], progress=withdraw)

    assert not Export.objects.exists()
    assert not storage.files_in(study.folder)
