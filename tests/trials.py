"""A live site with trials, and its members."""

import pytest
from django.http import HttpResponse
from django.test import Client

from experiment.community.membership import cookies
from experiment.community.models import Site, Trial
from experiment.community.trials import control
from experiment.jobs import queue, runner


@pytest.fixture(name="site")
def live_site(dataset):
    return Site.objects.create(dataset=dataset, slug="films", title="Films", enabled=True)


def work():
    for job in queue.due():
        runner.run(job.pk)


def begin(site, way, size=1, **options):
    trial = Trial(dataset=site.dataset, way=way, strategy="potential", seed=7, size=size, **options)
    control.start(trial)
    work()
    trial.refresh_from_db()
    return trial


def signed_in(site, name="ada", **standing):
    member = site.members.create(external_id=name, email=f"{name}@example.org", **standing)
    cookies.remember(response := HttpResponse(), member)
    client = Client()
    client.cookies = response.cookies
    return client
