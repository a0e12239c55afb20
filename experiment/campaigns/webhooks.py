"""Providers' reports of bounces and complaints, checked and read by django-anymail."""

from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest
from django.utils.module_loading import import_string

from experiment.campaigns import jobs, suppression
from experiment.studies.models import Suppression

PROVIDERS = {
    "brevo": "Brevo",
    "mailgun": "Mailgun",
    "mailjet": "Mailjet",
    "postmark": "Postmark",
    "sendgrid": "SendGrid",
    "sparkpost": "SparkPost",
}
_WISHES = {
    "complained": Suppression.Reason.COMPLAINED,
    "unsubscribed": Suppression.Reason.UNSUBSCRIBED,
}
# Anymail calls these bounces too, though the address may be sound.
_SOFT_BOUNCES: dict[str, tuple[str, list[object]]] = {
    "brevo": ("event", ["soft_bounce"]),
    "mailjet": ("hard_bounce", [False]),
    "postmark": ("Type", ["SoftBounce", "VirusNotification"]),
    "sendgrid": ("type", ["blocked"]),
}


def receive(request: HttpRequest, provider: str) -> None:
    for event in _events(request, provider):
        if not isinstance(event.recipient, str) or not event.recipient.isprintable():
            continue
        if event.event_type in _WISHES:
            Suppression.add(event.recipient, _WISHES[event.event_type])
        elif event.event_type in ("bounced", "rejected"):
            field, soft = _SOFT_BOUNCES.get(provider, ("", []))
            lasting = event.reject_reason in ("bounced", "invalid")
            permanent = lasting and event.esp_event.get(field) not in soft
            if study := suppression.record_bounce(event.recipient, permanent=permanent):
                jobs.wake(study)


def _events(request: HttpRequest, provider: str) -> list[Any]:
    from anymail.exceptions import AnymailConfigurationError, AnymailWebhookValidationFailure

    secrets = {"webhook_secret": settings.EMAIL_WEBHOOK_SECRET}
    if provider == "mailgun":
        secrets["webhook_signing_key"] = settings.MAILGUN_WEBHOOK_SIGNING_KEY
    if not all(secrets.values()):
        raise PermissionDenied
    name = f"anymail.webhooks.{provider}.{PROVIDERS[provider]}TrackingWebhookView"
    reader = import_string(name)(**secrets)
    try:
        reader.run_validators(request)
        return reader.parse_events(request)
    except AnymailWebhookValidationFailure:
        raise PermissionDenied from None
    except (AnymailConfigurationError, AttributeError, LookupError, TypeError, ValueError):
        raise BadRequest(f"Not a tracking event of {PROVIDERS[provider]}") from None
