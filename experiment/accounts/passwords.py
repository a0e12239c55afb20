"""One-time links on which a researcher chooses a password."""

import logging
import secrets
from smtplib import SMTPException

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from experiment.campaigns.smtp import current_obstacle
from experiment.jobs import queue
from experiment.mail_addresses import wire_address
from seeding.errors import InputError
from seeding.progress import Progress

logger = logging.getLogger(__name__)


def password_link(user: User) -> str:
    """It stops working once used, or after three days."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return settings.TAGSEED_URL + reverse("choose_password", args=parts)


def request_reset(address: str) -> None:
    """A job even if no account has the address, so that the time taken does not tell."""
    if current_obstacle():
        return
    users = User.objects.filter(email__iexact=address).values_list("pk", flat=True)
    title, subject = "Answer a forgotten password", f"password:{secrets.token_hex(8)}"
    queue.enqueue(mail_resets, title=title, subject=subject, users=list(users))


def mail_resets(*, users: list[int], progress: Progress) -> None:
    """Each link is made as it is sent, and so is never stored."""
    sent = [mail_password_link(user) for user in User.objects.filter(pk__in=users, is_active=True)]
    if not all(sent):
        raise InputError("The link could not be sent. Check the Mail page, then try again.")


def mail_password_link(user: User, inviter: User | None = None) -> bool:
    """Whether the mail server took it."""
    if not user.email or current_obstacle():
        return False
    context = {"user": user, "inviter": inviter, "link": password_link(user)}
    subject = "You are invited to tagseed" if inviter else "Your tagseed password"
    try:
        send_mail(
            subject,
            render_to_string("accounts/password_mail.txt", context),
            None,
            [wire_address(user.email) or user.email],
        )
    except (SMTPException, OSError) as error:
        logger.warning("A password link could not be sent: %s", type(error).__name__)
        return False
    return True
