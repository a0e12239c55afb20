from django.contrib.auth.models import User
from django.test import Client

from experiment.accounts.first_account import first_account_link

ACCOUNT = {"username": "lab", "password1": "seven-green-tags", "password2": "seven-green-tags"}


def test_the_link_creates_the_first_account_once(client, db):
    link = first_account_link()

    assert "Welcome to tagseed" in client.post(link, ACCOUNT, follow=True).text
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert User.objects.get().is_superuser
    assert first_account_link() is None


def test_a_guessed_link_or_a_weak_password_creates_nothing(client, db):
    client.post("/admin/welcome/first/", ACCOUNT)
    client.post(first_account_link(), ACCOUNT | {"password1": "password", "password2": "password"})

    assert not User.objects.exists()
