import pytest
from django.core.exceptions import ImproperlyConfigured

from experiment.campaigns.smtp import obstacle
from experiment.project import environment


def test_the_servers_address_is_read_and_shown_without_its_login(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://lab%40example.org:p%2Fw@smtp.example.org")
    server = environment.mail_server()
    assert (server["user"], server["password"], server["port"]) == ("lab@example.org", "p/w", 587)
    assert server["url"] == "smtp+tls://smtp.example.org"


@pytest.mark.parametrize(
    "url",
    [
        "smtp.example.org:25",
        "http://smtp.example.org:25",
        "smtps://lab:hunter2/x@smtp.example.org",
        "smtps://lab@smtp.example.org",
        "smtp://smtp.example.org?tls=1",
        "smtp://lab:hunter2@smtp.example.org",
    ],
)
def test_a_faulty_address_is_refused_without_repeating_its_password(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as refusal:
        environment.mail_server()
    assert "hunter2" not in str(refusal.value)


def test_only_a_local_server_gets_a_default_sender(monkeypatch):
    assert environment.mail_sender("127.0.0.1", "127.0.0.1") == "tagseed@localhost"
    assert environment.mail_sender("::1", "tags.example.org") == "tagseed@tags.example.org"
    assert environment.mail_sender("smtp.example.org", "tags.example.org") == ""
    for given in ("lab", "a@example.org, b@example.org", "a@example.org\nBcc: b@example.org"):
        monkeypatch.setenv("EMAIL_FROM", given)
        with pytest.raises(ImproperlyConfigured, match="EMAIL_FROM"):
            environment.mail_sender("localhost", "localhost")


@pytest.mark.parametrize(
    ("server", "site", "sender", "setting"),
    [
        ("", "http://127.0.0.1:8000", "a@b", "EMAIL_URL"),
        ("smtps://smtp.example.org", "http://127.0.0.1:8000", "a@b", "TAGSEED_URL"),
        ("smtps://smtp.example.org", "http://localhost", "", "TAGSEED_URL"),
        ("smtps://smtp.example.org", "http://[::1]:8000", "a@b", "TAGSEED_URL"),
        ("smtps://smtp.example.org", "https://tags.example.org", "", "EMAIL_FROM"),
        ("smtps://smtp.example.org", "https://tags.example.org", "a@b", None),
        ("smtp://localhost:2525", "http://127.0.0.1:8000", "a@b", None),
    ],
)
def test_what_blocks_sending_names_its_setting(server, site, sender, setting):
    found = obstacle(server, site, sender)
    assert setting in found if setting else not found
