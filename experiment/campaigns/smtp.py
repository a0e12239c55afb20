"""Handing one message to the mail server, and saying exactly what became of it."""

import re
import smtplib
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parseaddr
from enum import Enum, auto
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

from experiment.campaigns.status import NO_SERVER
from experiment.hosts import is_loopback

_STATUS = re.compile(r"[245]\.\d{1,3}\.\d{1,3}\b")
_NO_SUCH_MAILBOX = re.compile(r"5\.1\.(1|2|3|6|10)|5\.2\.1")
_MAILBOX_FULL = "5.2.2"
_BUSY_CODES = {421, 454}
_BUSY_STATUS = re.compile(r"4\.3\.[12]|4\.4\.5|[45]\.5\.3")
_BUSY_WORDS = re.compile(r"rate limit|too many|throttl|system storage", re.IGNORECASE)
_OUR_FAULT_CODES = {500, 502, 503, 504, 521, 530, 534, 535, 538, 555}
_OUR_FAULT_STATUS = re.compile(r"5\.7\.\d+|5\.1\.[78]|5\.4\.5")
_OUR_FAULT_WORDS = re.compile(
    r"relay|authenticat|log ?in|sender|sending|client host|helo|spam|(block|black) ?list|blocked"
    r"|not verified|rate limit|too many|rcpthosts",
    re.IGNORECASE,
)
# RFC 5321, 4.5.3.2.6: the server may be delivering the message while we wait.
VERDICT_SECONDS = 600


class Outcome(Enum):
    ACCEPTED = auto()
    DEFERRED = auto()  # for now, for this recipient
    BUSY = auto()  # for now, for everyone
    BOUNCED = auto()  # for good, for this recipient
    REFUSED = auto()  # the recipient, for no stated reason, so perhaps everyone would be
    REJECTED = auto()  # the message, for a reason that may or may not be this recipient
    BLOCKED = auto()  # because of who is sending
    DROPPED = auto()  # before the message left, so it is safe to try again
    UNCERTAIN = auto()
    UNAVAILABLE = auto()  # before the recipient was named


_NOTES = {
    Outcome.DEFERRED: "The mail server put it off",
    Outcome.BUSY: "The mail server is taking no more for now",
    Outcome.BOUNCED: "The mail server refused the address",
    Outcome.REFUSED: "The mail server refused the address",
    Outcome.REJECTED: "The mail server refused the message",
    Outcome.BLOCKED: "The mail server will not send for this login or sender",
}


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    note: str = ""


def obstacle(server: str, site: str, sender: str) -> str:
    """What the operator must set before mail can go through `server`; blank if nothing."""
    if not server:
        return NO_SERVER
    if is_loopback(urlsplit(site).hostname or "") and not is_loopback(
        urlsplit(server).hostname or ""
    ):
        return (
            f"Links would point to {site}, which only this computer can open. "
            "Set TAGSEED_URL to the public address."
        )
    if not sender:
        return "Set EMAIL_FROM to an address that the mail server may send as."
    return ""


def current_obstacle() -> str:
    return obstacle(settings.EMAIL_URL, settings.TAGSEED_URL, settings.DEFAULT_FROM_EMAIL)


def judge(code: int, reply: bytes, *, after_data: bool = False) -> Result:
    """Whose fault a refusal is. The reply's words are read, never kept: they may name someone."""
    words = re.sub(r"\S*@\S*", "", reply.decode(errors="replace"))
    status = found[0] if (found := _STATUS.match(words)) else ""
    # RFC 5321, 4.5.3.1.10: to a recipient, 552 is as temporary as 452.
    if code < 500 or status == _MAILBOX_FULL or (code == 552 and not after_data):
        busy = code in _BUSY_CODES or _BUSY_STATUS.fullmatch(status) or _BUSY_WORDS.search(words)
        outcome = Outcome.BUSY if busy else Outcome.DEFERRED
    elif _NO_SUCH_MAILBOX.fullmatch(status):
        outcome = Outcome.BOUNCED
    elif (
        code in _OUR_FAULT_CODES
        or _OUR_FAULT_STATUS.fullmatch(status)
        or _OUR_FAULT_WORDS.search(words)
    ):
        outcome = Outcome.BLOCKED
    else:
        outcome = Outcome.REJECTED if after_data else Outcome.REFUSED
    return Result(outcome, f"{_NOTES[outcome]} ({f'{code} {status}'.strip()}).")


class Courier:
    """One connection, opened when needed and again after any failure."""

    def __init__(self) -> None:
        self.backend = EmailBackend()

    def deliver(self, to: str, content: bytes) -> Result:
        result = self._converse(to, content)
        if result.outcome is not Outcome.ACCEPTED:
            self.close()
        return result

    def close(self) -> None:
        with suppress(OSError):
            self.backend.close()

    def _converse(self, to: str, content: bytes) -> Result:
        """Step by step, since `sendmail` does not say at which one a connection dropped."""
        try:
            server = self._begin()
        except OSError as error:
            return Result(Outcome.UNAVAILABLE, _explain(error))
        try:
            code, reply = server.rcpt(to)
            if code not in (250, 251):
                return judge(code, reply)
            code, reply = server.docmd("DATA")
            if code != 354:
                return judge(code, reply, after_data=True)
            # If this fails, the closing full stop has not gone, so the server has no message.
            server.send(re.sub(rb"(?m)^\.", b"..", content) + b".\r\n")
        except OSError:
            return Result(Outcome.DROPPED, "The connection dropped before the message left.")
        with suppress(OSError):
            code, reply = self._verdict(server)
            if 200 <= code < 300:
                return Result(Outcome.ACCEPTED)
            if code >= 400:
                return judge(code, reply, after_data=True)
        return Result(Outcome.UNCERTAIN, "The connection dropped before the mail server answered.")

    def _verdict(self, server: smtplib.SMTP) -> tuple[int, bytes]:
        line = server.sock
        assert line is not None
        line.settimeout(VERDICT_SECONDS)
        reply = server.getreply()
        line.settimeout(self.backend.timeout)
        return reply

    def _begin(self) -> smtplib.SMTP:
        self.backend.open()
        server, sender = self.backend.connection, parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
        assert server is not None
        server.ehlo_or_helo_if_needed()
        code, reply = server.mail(sender)
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, reply, sender)
        return server


def _explain(error: OSError) -> str:
    """No recipient has been named yet, so the server's own words are safe to keep."""
    detail = error.strerror or str(error)
    if isinstance(error, smtplib.SMTPResponseException):
        words = error.smtp_error
        words = words.decode(errors="replace") if isinstance(words, bytes) else words
        detail = f"{error.smtp_code} {words}"
    detail = re.sub(r"[\x00-\x20]+", " ", detail)[:300].rstrip(". ")
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return f"The mail server refused the login ({detail}). Check those details in EMAIL_URL."
    if isinstance(error, smtplib.SMTPSenderRefused):
        return f"The mail server refused the sender ({detail}). Check EMAIL_FROM and EMAIL_URL."
    return f"Cannot use the mail server at {settings.EMAIL_URL} ({detail}). Check EMAIL_URL."
