"""One person's copy of a campaign, and the bytes that carry it."""

import re
from email import charset, policy, utils
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart

from django.conf import settings

from experiment.campaigns import suppression
from experiment.campaigns.models import Campaign
from experiment.campaigns.texts import Letter, merge
from experiment.mail_addresses import wire_address
from experiment.studies.models import Participant

# Never folded: a folded List-Unsubscribe address stops working.
_WIRE = policy.compat32.clone(linesep="\r\n", max_line_length=0)
_UTF8 = charset.Charset("utf-8")
_UTF8.body_encoding = charset.QP
# Quoted-printable text never holds "=_" (RFC 2045, 6.7), so no message need be searched for it.
_BOUNDARY = "=_tagseed"
_ADDRESS_IN_TEXT = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")


def letter_to(campaign: Campaign, person: Participant) -> Letter:
    return _letter(campaign, person.name, person.link, suppression.unsubscribe_link(person))


def specimen(campaign: Campaign, name: str = "") -> Letter:
    """With links that belong to nobody."""
    site = settings.TAGSEED_URL
    return _letter(campaign, name, f"{site}/s/example", f"{site}/unsubscribe/example")


def _letter(campaign: Campaign, name: str, link: str, unsubscribe: str) -> Letter:
    study = campaign.study
    values = {
        "link": link,
        "name": name.strip()[:200] or "there",
        "title": study.title,
        "researcher": study.researcher or "The research team",
        "contact": study.contact or utils.parseaddr(settings.DEFAULT_FROM_EMAIL)[1],
    }
    return merge(campaign.subject, campaign.body, values, unsubscribe)


def encode(letter: Letter, to: str, contact: str = "") -> bytes:
    mail = MIMEMultipart("alternative", _BOUNDARY)
    sender = settings.DEFAULT_FROM_EMAIL
    # Text that looks like an encoded word is encoded too, or the reader would decode it.
    plain = letter.subject.isascii() and "=?" not in letter.subject and len(letter.subject) < 900
    mail["Subject"] = letter.subject if plain else Header(letter.subject, "utf-8").encode()
    mail["From"], mail["To"] = sender, to
    if reply_to := next(filter(None, map(wire_address, _ADDRESS_IN_TEXT.findall(contact))), ""):
        mail["Reply-To"] = reply_to
    mail["Date"] = utils.formatdate(usegmt=True)
    mail["Message-ID"] = utils.make_msgid(domain=utils.parseaddr(sender)[1].rpartition("@")[2])
    mail["List-Unsubscribe"] = f"<{letter.unsubscribe}>"
    if letter.unsubscribe.startswith("https://"):  # RFC 8058 allows no other
        mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail["Auto-Submitted"] = "auto-generated"
    for kind, content in (("plain", letter.text), ("html", letter.html)):
        part = MIMENonMultipart("text", kind)
        part.set_payload(content, _UTF8)
        mail.attach(part)
    return mail.as_bytes(policy=_WIRE)
