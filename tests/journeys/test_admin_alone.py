"""From an uploaded data set to an export, by someone who never opens a terminal."""

import re
import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from analytics.reporting.tables import number
from tests.files import write_people, write_sample
from tests.installation import wait_for
from tests.journeys.steps import create_account, follow, open_tab, press
from tests.mailbox import Mailbox
from tests.volunteer import Tab, through_http


def import_data(page, archive):
    follow(page, "Import a data set")
    page.get_by_label("Name").fill("films")
    page.get_by_label("Files").set_input_files(archive)
    press(page, "Preview")
    press(page, "Import")


def set_up_study(page, people):
    follow(page, "New study on this data")
    page.get_by_label("Name").fill("spring")
    press(page, "Create study")
    expect(page.get_by_text("The seed sets are chosen")).to_be_visible()

    follow(page, "Edit texts")
    page.get_by_label("Consent").fill("We keep **very little**.")
    press(page, "Save texts")

    follow(page, "Add people")
    follow(page, "Enrol people")
    page.get_by_label("List of people").set_input_files(people)
    press(page, "Preview the list")
    press(page, "Enrol and assign")

    open_tab(page, "Overview")
    expect(page.get_by_text("The seed sets are chosen")).to_be_visible()
    follow(page, "Preview")
    press(page, re.compile("I agree"))
    expect(page.get_by_text("Tag 1 of 20")).to_be_visible()
    follow(page, "Leave")
    press(page, "Open study")


def test_a_whole_study_in_the_admin(tagseed, new_page):
    mailbox = tagseed.enter_context(Mailbox())
    tagseed.env["EMAIL_URL"] = mailbox.url
    films = write_sample(tagseed.folder / "films")
    page = new_page()

    create_account(page, tagseed.serve())
    import_data(page, shutil.make_archive(films, "zip", films))
    set_up_study(page, write_people(tagseed.folder / "people.csv", 10))

    follow(page, "Go to mail")
    press(page, "Send to 10 people now")
    wait_for(lambda: len(mailbox.addresses) == 10)
    finisher, other, dropout, *silent = mailbox.addresses

    phone = new_page(phone=True)
    phone.goto(mailbox.link_of(finisher))
    expect(phone.locator("strong")).to_have_text("very little")
    press(phone, re.compile("I agree"))
    for position in range(1, 21):
        expect(phone.get_by_text(f"Tag {position} of 20")).to_be_visible()
        phone.locator(".tile").first.tap()
        press(phone, re.compile("Continue"))
    press(phone, "Finish")
    Tab(mailbox.link_of(other), through_http).finish()
    stopped = Tab(mailbox.link_of(dropout), through_http).submit()
    stopped.submit(stopped.tiles)

    page.reload()
    press(page, "Send to 8 people now")
    wait_for(lambda: len(mailbox.addresses) == 18)
    assert sorted(mailbox.addresses[10:]) == sorted([dropout, *silent])
    assert "Tag 2 of 20" in Tab(mailbox.link_of(dropout), through_http).text

    open_tab(page, "Overview")
    press(page, "Close study")
    follow(page, "Export data")
    press(page, "Make export")
    with page.expect_download() as download:
        follow(page, re.compile("Download zip"))
    with ZipFile(download.value.path()) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("applications.csv"))
        applications = archive.extract(name, tagseed.folder)

    recount = tagseed.json("efficiency", "films", "--add", applications)
    assert recount["added"] == 20 + 40 + 6
    assert recount["gain"] == pytest.approx(tagseed.json("report", "spring")["gain"], abs=1e-12)
    open_tab(page, "Results")
    expect(page.get_by_text(f"{number(recount['gain'], '+.4f')} bits").first).to_be_visible()
