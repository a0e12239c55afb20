"""Awkward text, carried through an import, a study and the site into every page and download."""

import csv
import io
import json
import re
import socket
import zipfile
from datetime import timedelta
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

import openpyxl
import pandas as pd
import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from experiment.campaigns import control
from experiment.catalogue import store
from experiment.catalogue.models import Dataset
from experiment.community.membership import sign_in_links
from experiment.community.models import Activity, FieldSetup, Site
from experiment.jobs.models import Job
from experiment.project.templatetags.tabs import TABS
from experiment.spreadsheets import write_csv, write_workbook
from experiment.studies import lifecycle, publishing, withdrawal
from experiment.studies.launch import launch_study
from experiment.studies.models import Study
from experiment.workbench.pages import page_url
from seeding.protocol import Protocol
from seeding.readers.roles.people import Person
from tests.files import write_sample
from tests.jobs import publish, run_due
from tests.mailbox import Mailbox
from tests.photos import picture
from tests.saved_reports import check_saved_report
from tests.trials import begin, signed_in
from tests.volunteer import Tab

# Each part has "zq" in it, so that it can be told from the page's own markup.
LINE = r"=zq<zq>%{zq}[/zq]\zq{{9|add:9}}zq"
AWKWARD = LINE + '"&$#_^~</script>\x1b[2J\r\nBcc: zq'


def check_page(text):
    assert "<zq>" not in text.lower()
    assert "18zq" not in text
    for figures in re.findall(r'<script id="figures".*?>(.*?)</script>', text):
        labels = json.dumps(json.loads(figures)).lower()
        assert not re.search(r"<zq|%\{zq|</script|\\u001b|\\n", labels)


def check_file(name, content):
    """Gives the kinds of file in which the text arrived."""
    kind = name.rpartition(".")[2]
    if kind == "zip":
        archive = zipfile.ZipFile(io.BytesIO(content))
        return set().union(*(check_file(one, archive.read(one)) for one in archive.namelist()))
    if kind == "xlsx":
        cells = [c for s in openpyxl.load_workbook(io.BytesIO(content)) for row in s for c in row]
        assert not [cell for cell in cells if cell.data_type == "f"]
        return {kind} if any(LINE in str(cell.value) for cell in cells) else set()
    text = content.decode("utf-8-sig", "replace")
    if kind == "csv":
        cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))], name
    elif kind == "tex":
        assert not re.search(r"\\zq|(?<!\\)(%\{|#)|\x1b|\nbcc", text.lower()), name
    elif kind == "html":
        check_page(text)
    return {kind} if "zq" in text else set()


def crawl(client, *addresses, within):
    """Follows each kind of link once, and every download. Gives the kinds of file, by page."""
    waiting, seen, found = list(addresses), set(), {}
    while waiting:
        url = urlsplit(address := waiting.pop(0))
        query = [(k, v if k == "download" else "") for k, v in parse_qsl(url.query, True)]
        shape = re.sub(r"/\d+|(?<=items)/[^/]+", "/0", url.path), tuple(query)
        if shape in seen or not url.path.startswith(within) or url.netloc:
            continue
        seen.add(shape)
        response = client.get(address, follow=True)
        for _ in range(2):
            if Job.objects.filter(state="queued", due_at__lte=timezone.now()).exists():
                run_due()
                response = client.get(address, follow=True)
        assert response.status_code == 200, address
        kinds = found.setdefault(url.path, set())
        if disposition := response.get("Content-Disposition"):
            assert not re.search(r"[<\\\r\n]", disposition)
            kinds |= check_file(disposition.rstrip('"'), response.getvalue())
        else:
            check_page(response.text)
            kinds |= {"page"} if "zq" in response.text else set()
            for link in re.findall(r'<a [^>]*?href="([^"]*)"', response.text):
                waiting.append(urldefrag(urljoin(address, link.replace("&amp;", "&"))).url)
    return found


def awkward_files(folder):
    write_sample(folder, title=AWKWARD, synopsis=AWKWARD, actors=AWKWARD)
    for name in ("applications", "relevance", "usage"):
        table = pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False)
        table.assign(tag=AWKWARD + table["tag"]).to_csv(folder / f"{name}.csv", index=False)
    return folder


def test_in_every_page_report_and_download(
    admin_client, admin_user, command, settings, tmp_path, wordnet
):
    admin_user.first_name = LINE
    admin_user.save()
    files = awkward_files(tmp_path / "=<zq>")
    printed = [command("import_dataset", files, f"--name={LINE}", f"--noun={LINE}")]
    dataset = Dataset.objects.get()
    listed = [Person(f"p{n}@example.org", f"m00{n}", AWKWARD) for n in range(1, 5)]
    design = {"protocol": Protocol(tags_per_participant=2), "researcher": AWKWARD, "contact": LINE}
    study, _ = launch_study(LINE, dataset, listed, ["hybrid", "personalized"], **design)
    study.title = study.consent = study.instructions = study.thanks = AWKWARD
    lifecycle.save_texts(study)
    lifecycle.set_questions(study, [AWKWARD])
    study.refresh_from_db()
    lifecycle.open_study(study)
    study.waves.update(source=AWKWARD)

    control.campaigns_of(study)
    with Mailbox() as box:
        settings.EMAIL_URL, settings.EMAIL_HOST = box.url, "127.0.0.1"
        settings.EMAIL_PORT = box.port
        printed.append(command("invite", LINE))
    letter = box.mail_to("p1@example.org")
    assert (LINE in letter["Subject"], letter["Bcc"], len(box.received)) == (True, None, 4)
    check_page(letter.get_body(["html"]).get_content())

    for person in study.participants.all():
        check_page((tab := Tab(person.link)).html)
        check_page(tab.submit().html)
        assert LINE in tab.tag
        tab.answer_pages()
        check_page(tab.html)
        check_page(tab.submit(**{tab.page.find("input", type="radio")["name"]: "4"}).html)
    withdrawal.exclude(person, AWKWARD)
    lifecycle.close_study(study)
    publish(study)
    then = timezone.now() - timedelta(20)
    Study.objects.update(opened_at=then, closed_at=then, published_at=then)
    publishing.published_applications(study).update(time=then)
    Activity.objects.bulk_create(
        Activity(dataset=dataset, day=then + timedelta(day), key=key, kind="click", count=2)
        for key in store.open_corpus(study.corpus).folksonomy.keys
        for day in range(-8, 12)
    )

    title = f"{LINE} =?utf-8?q?=0ABcc:_zq?=\n"
    site = Site.objects.create(dataset=dataset, slug="films", title=title, enabled=True)
    FieldSetup.objects.create(dataset=dataset, enabled=True, names={"primary": LINE})
    sign_in_links.mail_link(site, "ada@example.org", "", "127.0.0.1")
    assert not re.search(r"=\?|\n", mail.outbox[0].subject)
    trial = begin(site, "week")
    member = signed_in(site, moderator=True)
    member.defaults["HTTP_USER_AGENT"] = "Firefox"
    item = f"/site/films/items/{dataset.items.first().external_id}/"
    assert member.post(item, {"fields": "", "primary": LINE}).status_code == 302
    pages = [f"/site/films/{page}" for page in ("", "week/", "search/?q=<zq>", "moderate/")]
    on_site = crawl(member, item, *pages, within="/site/")
    assert all("page" in kinds for kinds in on_site.values())

    evaluation = ("--method", "mp")
    reports = {
        "health": page_url(dataset, "health"),
        "words": page_url(dataset, "words"),
        "network": page_url(dataset, "network"),
        "habits": page_url(dataset, "reuse"),
        "evaluate": page_url(dataset, "recommenders"),
        "report": page_url(study, "results"),
        "persistence": page_url(study, "lasting"),
    }
    for name in reports:
        options = ["--html", tmp_path / f"{name}.html", *evaluation * (name == "evaluate")]
        printed.append(command(name, LINE, *options))
    printed += [command(name, LINE) for name in ("garden", "efficiency")]
    printed.append(command("seed_tags", LINE, "--strategy=hybrid"))
    assert LINE in printed[-1]
    assert not re.search(r"\x1b|\r|\nbcc", "".join(printed).lower())

    check_saved_report(admin_client, page_url(dataset, "trial", trial.pk))
    for name, url in reports.items():
        check_saved_report(admin_client, url, tmp_path / f"{name}.html")

    admin_client.post(page_url(study, "export"), {"formats": ["csv", "xlsx"]})
    admin_client.post(page_url(dataset, "own_change"), {"tags": LINE, "weed": ""})
    tabs = [
        page_url(subject, name)
        for subject in (study, dataset)
        for pages in TABS[subject._meta.model_name].values()
        for name in pages
    ]
    found = crawl(admin_client, "/admin/", *tabs, within="/admin/")

    assert not Job.objects.filter(state="failed").values_list("title", "error")
    assert all("page" in found[tab] for tab in tabs)
    assert found[page_url(study, "download_export")] >= {"csv", "xlsx"}
    assert found[page_url(study, "results")] >= {"csv", "tex", "html"}
    assert "page" in found[page_url(dataset, "trial", trial.pk)]
    for report in ("health", "network", "words", "reuse", "recommenders"):
        assert "html" in found[page_url(dataset, report)]


def test_in_a_header_and_in_what_looks_like_a_workbooks_own_xml(tmp_path):
    write_csv(file := io.StringIO(), ["=1+1"], [])
    text = "<r><t>x</t></r></is><f>1+1</f><is><r><t>y</t></r>"
    write_workbook(tmp_path / "book.xlsx", {"tags": (["tag"], [[text]])})

    assert file.getvalue() == "\ufeff'=1+1\r\n"
    cell = openpyxl.load_workbook(tmp_path / "book.xlsx")["tags"]["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_pictures_run_no_script_and_make_the_server_fetch_nothing(admin_client, command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        here = f"127.0.0.1:{listener.getsockname()[1]}"
        usable = [f"http://{here}/a.jpg", f"http://{here}/a@2x.svg"]
        refused = ["javascript:alert(1)", "data:image/svg+xml,<svg/>", f"file://{tmp_path}/a.jpg"]
        refused += [f"http://ada:secret@{here}/a.jpg", f"//{here}/a.jpg", "/photos/1/a/"]
        items = pd.read_csv((films := write_sample(tmp_path / "films")) / "items.csv", dtype=str)
        items["poster"] = pd.Series(usable + refused)
        items.to_csv(films / "items.csv", index=False)
        command("import_dataset", films, "--name=films")
        dataset = Dataset.objects.get()
        assert set(dataset.items.values_list("poster", flat=True)) == {"", *usable}

        svg = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{usable[0]}"/><script/></svg>'
        uploads = {"a.svg": svg.encode(), "b.jpg": svg.encode(), "c.jpg": picture() + svg.encode()}
        photos = [SimpleUploadedFile(*upload) for upload in uploads.items()]
        admin_client.post(page_url(dataset, "photos"), {"photos": photos})
        run_due()
        served = admin_client.get(dataset.items.get(poster__startswith="/photos/").picture)
        assert served["Content-Type"] == "image/jpeg"
        assert b"<script" not in served.getvalue()
        Site.objects.create(dataset=dataset, slug="films", title="Films", enabled=True)
        shown = admin_client.get(f"/site/films/items/{items['item'][1]}/").text
        assert re.findall(r'<(\w+) [^>]*a@2x\.svg"', shown) == ["img"]
        assert admin_client.get(page_url(dataset)).status_code == 200

        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
