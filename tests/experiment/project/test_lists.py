"""The admin's lists, with rows and with none."""

import pytest
from bs4 import BeautifulSoup

from experiment.jobs.models import Job
from experiment.workbench.pages import page_url


def links(client, address, within):
    page = BeautifulSoup(client.get(address).text, "html.parser")
    return [link.text for link in page.select(f".bench {within} a")]


@pytest.mark.parametrize(
    ("address", "step"),
    [
        ("/admin/", "Import a data set"),
        ("/admin/catalogue/dataset/", "Import a data set"),
        ("/admin/studies/study/", "New study"),
        ("/admin/studies/study/add/", "Import a data set"),
        ("/admin/studies/", "Go home"),
        ("/admin/jobs/job/", "Go home"),
    ],
)
def test_a_page_with_nothing_to_show_offers_the_next_step(admin_client, address, step):
    assert links(admin_client, address, ".empty") == [step]


def test_jobs_are_listed_newest_first_by_state_and_in_pages(admin_client):
    Job.objects.create(title="Broken", state=Job.State.FAILED)
    Job.objects.bulk_create(Job(title=f"Job {n}", state=Job.State.DONE) for n in range(51))

    assert links(admin_client, "/admin/jobs/job/?state=failed", ".rows") == ["Broken"]
    assert links(admin_client, "/admin/jobs/job/?page=2", ".rows") == ["Job 0", "Broken"]
    assert links(admin_client, "/admin/jobs/job/?state=done&page=2", ".rows") == ["Job 0"]
    assert len(links(admin_client, "/admin/jobs/job/?state=%00&page=x", ".rows")) == 50


def test_the_sidebar_marks_what_a_tab_is_about(make_study, admin_client):
    def marked(address):
        page = BeautifulSoup(admin_client.get(address).text, "html.parser")
        return [link["href"] for link in page.select("#nav-sidebar-apps a.active")]

    study = make_study(1, ["hybrid"])

    for tab in ("change", "mail", "monitor"):
        assert marked(page_url(study, tab)) == ["/admin/studies/study/"]
    assert marked(page_url(study.dataset, "usage")) == ["/admin/catalogue/dataset/"]
    assert marked("/admin/campaigns/campaign/") == ["/admin/campaigns/campaign/"]
