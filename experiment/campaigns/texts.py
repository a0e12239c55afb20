"""What mail says: the default wording, merge fields, and the text and HTML made from them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from experiment.studies.texts import to_html
from seeding.errors import InputError
from seeding.phrases import one_line

FIELDS = {
    "link": "their personal link",
    "name": "their name, or “there” if the list gave none",
    "title": "the study's title",
    "researcher": "the researcher named under Texts",
    "contact": "the contact given under Texts",
}

_INVITATION = """\
Hello {{ name }},

We are studying how tags can help people find the right NOUN, and we would value your help. You \
will see a tag and a few NOUNs, and pick the ones that it fits. It works on a phone, and you can \
stop and come back later.

[Take part]({{ link }})

The link is yours alone, so please don't pass it on. Taking part is voluntary, and the first page \
explains what we keep.

Thank you,
{{ researcher }}
"""
_REMINDER = """\
Hello {{ name }},

There is still time to take part in our study of NOUN tags. If you have already begun, your link \
brings you back to where you stopped.

[Go to the study]({{ link }})

Taking part is voluntary. If you would rather not, there is nothing to do.

Thank you,
{{ researcher }}
"""

_FIELD = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# Anything that the writer may have meant as a merge field, in our syntax or another product's.
_ATTEMPT = re.compile(r"\{\{.*?\}\}|\{\{|\}\}|\{%|\{\s*\w+\s*\}")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\(\s*((?:[^()\s]|\([^()\s]*\))+)\s*\)")
# Markdown sees a plain word in each field's place, so no value is ever read as markup.
_STAND_IN = re.compile(r"zzfield([a-z]+?)zz")
_LINK = "zzfieldlinkzz"

_BUTTON = (
    "display:inline-block;padding:12px 24px;border-radius:8px;background:#15764a;color:#ffffff;"
    "font-weight:600;text-decoration:none"
)
_PAGE = """\
<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{subject}</title></head>
<body style="margin:0;background:#ffffff">
<div style="max-width:560px;margin:0 auto;padding:8px 20px;color:#18201c;overflow-wrap:anywhere;\
font:16px/1.5 system-ui,Arial,sans-serif">
{body}<p style="margin-top:28px;padding-top:12px;border-top:1px solid #e1e5e3;color:#58625d;\
font-size:13px">To get no more mail from us,
<a href="{unsubscribe}" style="color:#58625d">unsubscribe</a>.</p>
</div></body></html>
"""


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str
    html: str
    unsubscribe: str


def default_texts(noun: str, is_reminder: bool) -> dict[str, str]:
    subject = f"{'Reminder' if is_reminder else 'Invitation'}: {{{{ title }}}}"
    body = _REMINDER if is_reminder else _INVITATION
    return {"subject": subject, "body": body.replace("NOUN", noun)}


def check_subject(subject: str) -> None:
    _check_fields(subject)
    if "link" in _FIELD.findall(subject):
        raise InputError("Put {{ link }} in the body, not the subject.")


def check_body(body: str) -> None:
    _check_fields(body)
    html = to_html(_with_stand_ins(body))
    if not FIELDS.keys() >= set(_STAND_IN.findall(" ".join(_parts(body)))):
        raise InputError("Remove the letters zzfield, which are reserved for merge fields.")
    if _LINK not in html:
        raise InputError("Include {{ link }}, or nobody can reach the study.")
    tags = "".join(re.findall(r"<[^>]*>", html)).replace(f'href="{_LINK}"', "")
    if _STAND_IN.search(tags):
        raise InputError(
            "A field cannot be part of a web address, as that would pass it to another site. "
            "For a button, write [Take part]({{ link }})."
        )


def _check_fields(text: str) -> None:
    unknown = [attempt for attempt in _ATTEMPT.findall(text) if not _is_field(attempt)]
    if unknown := unknown + _STAND_IN.findall(text):
        known = ", ".join(f"{{{{ {name} }}}}" for name in FIELDS)
        raise InputError(f"{unknown[0]} is not a merge field. Choose from: {known}.")


def _is_field(attempt: str) -> bool:
    match = _FIELD.fullmatch(attempt)
    return match is not None and match[1] in FIELDS


def merge(subject: str, body: str, values: dict[str, str], unsubscribe: str) -> Letter:
    """One pass of plain substitution: a value that looks like a field stays as it is."""
    values = {name: _one_line(value) for name, value in values.items()}
    text, html = _parts(body)
    text = _STAND_IN.sub(lambda field: values[field[1]], text)
    html = _STAND_IN.sub(lambda field: escape(values[field[1]]), html)
    subject = _one_line(_FIELD.sub(lambda field: values[field[1]], subject))
    return Letter(
        subject=subject,
        text=f"{text}\n\n-- \nTo get no more mail from us, unsubscribe:\n{unsubscribe}\n",
        html=_PAGE.format(subject=escape(subject), body=html, unsubscribe=escape(unsubscribe)),
        unsubscribe=unsubscribe,
    )


@lru_cache(maxsize=32)
def _parts(body: str) -> tuple[str, str]:
    source = _with_stand_ins(body)
    html = re.sub(r"(?<=[^>\n])\n", "<br>\n", to_html(source))
    html = re.sub(
        rf"(<a .*?</a>)|{_LINK}",
        lambda found: found[1] or f'<a href="{_LINK}">{_LINK}</a>',
        html,
        flags=re.DOTALL,
    )
    alone = rf'<p><a href="{_LINK}">(?!{_LINK})([^<]+)</a></p>'
    html = re.sub(alone, rf'<p><a href="{_LINK}" style="{_BUTTON}">\1</a></p>', html)
    return _MARKDOWN_LINK.sub(r"\1: \2", source).strip(), html


def _with_stand_ins(body: str) -> str:
    return _FIELD.sub(r"zzfield\1zz", body.replace("\r\n", "\n"))


def _one_line(value: str) -> str:
    return " ".join(one_line(value).split())
