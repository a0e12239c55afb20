import pytest
from django.contrib.auth.models import User
from django.test import Client

from experiment.api.keys import make_key
from experiment.api.models import Key


class Site:
    """Another site, which has a key and no cookies."""

    def __init__(self, secret):
        self.secret = secret

    def _client(self):
        return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, route, **query):
        return self._client().get(f"/api/v1/{route}", query)

    def post(self, route, body):
        return self._client().post(f"/api/v1/{route}", body, "application/json")


@pytest.fixture
def maker(dataset):
    user = User.objects.create_user("ada", is_staff=True)
    dataset.share_with([user])
    return user


@pytest.fixture
def site_with():
    return Site


@pytest.fixture
def site(dataset, maker):
    return Site(make_key(dataset, maker, "Film club", Key.Scope.values))
