import io

import pytest
from django.test import Client

from experiment.catalogue import store
from experiment.catalogue.models import Dataset
from seeding.readers.limits import UPLOAD_BYTES
from tests.jobs import run_due
from tests.previews import Preview, upload
from tests.resaving import TABLES, save

ADD = "/admin/catalogue/dataset/add/"
UNCLEAR = "item,tag,time\n1,noir,01/02/2024\n"


def snapshots(name):
    return set(Dataset.named(name).snapshots.values_list("kind", "digest"))


def month_of(name):
    return store.open_corpus(Dataset.named(name).latest_corpus()).folksonomy.time[0].item().month


@pytest.mark.parametrize(
    "form",
    [
        {"separator": ";", "decimal": ",", "encoding": "cp1252", "dates": "%d.%m.%Y %H:%M"},
        {"separator": "\t", "encoding": "utf-16"},
        {"workbook": True},
    ],
)
def test_the_command_and_the_admin_give_the_clean_snapshots(command, admin_client, tmp_path, form):
    for name, how in (("clean", {}), ("untidy", form | {"shout": True, "padded": True})):
        files = {part: save(tmp_path / name / part, rows, **how) for part, rows in TABLES.items()}
        options = [f"--{part}={path}" for part, path in files.items() if part != "source"]
        command("import_dataset", str(files["source"]), f"--name={name}", *options)
    posted = {part: upload(path.name, path.read_bytes()) for part, path in files.items()}
    Preview(admin_client, ADD, name="uploaded", **posted).press("confirm")
    run_due()

    assert snapshots("clean") == snapshots("untidy") == snapshots("uploaded")


def test_unclear_dates_are_settled_in_the_preview(admin_client):
    preview = Preview(admin_client, ADD, name="mine", source=upload("log.csv", UNCLEAR))
    preview.press("confirm")
    run_due()
    assert "Choose the order of dates" in preview.reload().text

    preview.press("confirm", log__dates="day-first")
    run_due()
    assert month_of("mine") == 2


def test_unclear_dates_are_settled_by_an_option(command, tmp_path):
    (path := tmp_path / "log.csv").write_text(UNCLEAR)
    command("import_dataset", str(path), "--name=mine", "--dates=month-first")
    assert month_of("mine") == 1
    with pytest.raises(Exception, match="Add --dates day-first"):
        command("efficiency", "mine", f"--add={path}")
    command("efficiency", "mine", f"--add={path}", "--dates=day-first")


class Unread(io.BytesIO):
    def read(self, *size):
        pytest.fail("the body was read")


@pytest.mark.parametrize(("researcher", "size"), [(True, UPLOAD_BYTES + 1), (False, 3 * 2**20)])
@pytest.mark.parametrize("path", [ADD, "/admin/login/"])
def test_a_huge_upload_is_refused_unread(admin_user, researcher, size, path):
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    if researcher:
        client.force_login(admin_user)
    body = {"CONTENT_TYPE": "multipart/form-data; boundary=b", "wsgi.input": Unread()}

    page = client.generic("POST", path, CONTENT_LENGTH=str(size), **body)

    assert page.status_code == 413
    assert ("One upload may have" in page.text) == researcher
