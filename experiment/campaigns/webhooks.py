"""Providers' reports of bounces and complaints, checked and read by django-anymail."""

from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest
from django.utils.module_loading import import_string

from experiment.campaigns import suppression
from experiment.mail_addresses import spellings
from experiment.studies.models import Suppression

PROVIDERS = {
    "brevo": "Brevo",
    "mailgun": "Mailgun",
    "mailjet": "Mailjet",
    "postmark": "Postmark",
    "sendgrid": "SendGrid",
    "sparkpost": "SparkPost",
}
Reason = Suppression.Reason
_WISHES = {"complained": Reason.COMPLAINED, "unsubscribed": Reason.UNSUBSCRIBED}
# A provider's refusal to send, on account of a wish that it has on record. Its own words, as
# anymail's "spam" also stands for a receiver's filter.
_WISHES_ON_RECORD = {
    "spam reporter": Reason.COMPLAINED,
    "spam reporting address": Reason.COMPLAINED,
    "suppress-complaint": Reason.COMPLAINED,
    "suppress-unsubscribe": Reason.UNSUBSCRIBED,
    "unsubscribed address": Reason.UNSUBSCRIBED,
}


def receive(request: HttpRequest, provider: str) -> None:
    for event in _events(request, provider):
        if isinstance(event.recipient, str) and event.recipient.isprintable():
            for address in spellings(event.recipient):
                _act_on(provider, event, address)


def _act_on(provider: str, event: Any, address: str) -> None:
    own = event.esp_event.get("event-data", event.esp_event)
    words = str(own.get("reason") or own.get("error")).lower()
    undelivered = event.event_type in ("bounced", "rejected")
    on_record = _WISHES_ON_RECORD.get(words) if undelivered else None
    if wish := _WISHES.get(event.event_type) or on_record:
        Suppression.add(address, wish)
    if undelivered:
        permanent = bool(wish) or _is_permanent(provider, event)
        suppression.record_bounce(address, permanent=permanent)


def _is_permanent(provider: str, event: Any) -> bool:
    """Anymail gives soft and hard bounces one name, so each provider's own mark decides."""
    own, lasting = event.esp_event, event.reject_reason in ("bounced", "invalid")
    match provider:
        case "brevo":
            return lasting and own.get("event") != "soft_bounce"
        case "mailjet":
            return bool(own.get("hard_bounce", lasting))
        case "postmark":
            return lasting and own.get("Type") != "SoftBounce"
        case "sendgrid" if event.event_type == "bounced":  # to which anymail gives no reason
            return own.get("type", "bounce") == "bounce"
        case "sparkpost":
            kinds = own["msys"].values()
            return any(str(kind.get("bounce_class")) in ("10", "30") for kind in kinds)
    return lasting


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
