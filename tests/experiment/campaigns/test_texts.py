from email import message_from_bytes, policy

import pytest
from bs4 import BeautifulSoup

from experiment.campaigns import texts
from experiment.campaigns.letters import encode
from experiment.mail_addresses import wire_address
from seeding.errors import InputError

LINK = "https://study.example.org/s/abc"


def as_received(name, subject="For {{ name }}", body="Hello {{name}}, see {{ link }}"):
    letter = texts.merge(subject, body, {"name": name, "link": LINK}, "https://example.org/u")
    return message_from_bytes(encode(letter, "a@example.org"), policy=policy.default)


@pytest.mark.parametrize(
    "name",
    [
        "Ann\r\nBcc: other@example.org",
        "<b>Ann</b> [x](https://example.org) *y*",
        "{{ link }} zzfieldlinkzz {unsubscribe}",
        "=?utf-8?q?Bob?=",
        "Zoë 李 " * 30,
    ],
)
def test_a_name_stays_text(name):
    mail, shown = as_received(name), " ".join(name.split())

    assert (mail["Subject"], mail["Bcc"]) == (f"For {shown}", None)
    assert f"Hello {shown}, see {LINK}" in mail.get_body(["plain"]).get_content()
    paragraph = BeautifulSoup(mail.get_body(["html"]).get_content(), "html.parser").p
    assert paragraph.text == f"Hello {shown}, see {LINK}"
    assert [(tag.name, tag["href"]) for tag in paragraph.find_all()] == [("a", LINK)]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("Hello", "Include {{ link }}"),
        ("{{ link }} {{ condition }}", "{{ condition }} is not a merge field"),
        ("{{ link }} {{ name.upper }}", "not a merge field"),
        ("{{ link }} {% now 'Y' %}", "not a merge field"),
        ("{{ link }} {name}", "not a merge field"),
        ("[Go](https://example.org/?{{ link }})", "another site"),
        ("{{ link }} [Go]({{ name }})", "another site"),
    ],
)
def test_a_faulty_body_is_refused(body, complaint):
    with pytest.raises(InputError) as refusal:
        texts.check_body(body)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("is_reminder", [False, True])
def test_the_default_texts_pass_their_own_checks(is_reminder):
    wording = texts.default_texts("movie", is_reminder)
    texts.check_subject(wording["subject"])
    texts.check_body(wording["body"])
    assert "movie" in wording["body"]


def test_addresses_are_written_as_servers_take_them():
    assert wire_address("a@bücher.example") == "a@xn--bcher-kva.example"
    assert wire_address("a@example.org>\r\nDATA") == wire_address("zoë@example.org") == ""


def test_text_that_looks_like_the_boundary_stays_in_its_part():
    text = "before\n--=_tagseed--\nafter"
    sent = encode(texts.Letter("Hello", text, text, "http://localhost/"), "a@example.org")
    parts = message_from_bytes(sent, policy=policy.default).iter_parts()
    assert [part.get_content().splitlines() for part in parts] == [text.splitlines()] * 2
