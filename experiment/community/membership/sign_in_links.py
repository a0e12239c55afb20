"""Signing in by a link that is mailed, works once and expires."""

import logging
import secrets
from datetime import timedelta
from hashlib import sha256
from smtplib import SMTPException

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from experiment.community.membership.members import member_with
from experiment.community.models import Member, SignInLink, Site
from experiment.jobs import queue
from experiment.limits import rates
from experiment.limits.counting import spend_all
from experiment.mail_addresses import wire_address
from seeding.errors import InputError
from seeding.phrases import one_line
from seeding.progress import Progress, silent

logger = logging.getLogger(__name__)

LINK_LIFE = timedelta(hours=1)


def new_link(site: Site, email: str, destination: str = "") -> str:
    now, token = timezone.now(), secrets.token_hex(16)  # a form that logs hide
    remove_expired_links()
    SignInLink.objects.create(
        site=site,
        digest=_digest(token),
        email=email.lower(),
        destination=destination,
        expires_at=now + LINK_LIFE,
    )
    title = "Remove expired sign-in links"
    queue.enqueue(remove_expired_links, title=title, subject="sign-in", due_at=now + LINK_LIFE)
    return settings.TAGSEED_URL + reverse("site_enter", args=[site.slug, token])


def remove_expired_links(progress: Progress = silent) -> None:
    """Each holds the address of someone who may never have joined."""
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()


def can_mail() -> bool:
    return bool(settings.EMAIL_URL)


def mail_link(site: Site, email: str, destination: str, client: str) -> None:
    """It never looks at who is a member, so neither its answer nor its speed can tell."""
    if not can_mail():
        raise InputError("This site cannot send mail, so it cannot send you a link.")
    spend_all(
        (rates.MAILS_BY_CLIENT, client),
        (rates.MAILS_TO_ADDRESS, email.lower()),
        (rates.MAILS_FROM_SITE, site.pk),
    )
    context = {"site": site, "link": new_link(site, email, destination)}
    # A mail program would decode whatever follows "=?".
    subject = f"Sign in to {one_line(site.title)}".replace("=?", "= ?")
    try:
        text = render_to_string("community/link_mail.txt", context)
        send_mail(subject, text, None, [wire_address(email) or email])
    except (SMTPException, OSError, ValueError) as error:
        logger.warning("A sign-in link could not be sent: %s", type(error).__name__)
        raise InputError("The mail could not be sent. Check the address, or try later.") from error


def live_link(site: Site, token: str) -> QuerySet[SignInLink]:
    links = SignInLink.objects.filter(site=site, digest=_digest(token))
    return links.filter(expires_at__gt=timezone.now())


@transaction.atomic
def use_link(link: SignInLink) -> Member | None:
    """Of two requests at once, only one deletes the row and so signs in."""
    if not SignInLink.objects.filter(pk=link.pk).delete()[0]:
        return None
    return member_with(link.site, link.email)


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
