"""Rate limits, kept in the database so that every process shares them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from experiment.community.models import Allowance
from seeding.errors import InputError


class TooOften(InputError):
    pass


@dataclass(frozen=True)
class Limit:
    most: int
    period: timedelta
    refusal: str

    def spend(self, *who: object) -> None:
        # Hashed, as `who` may hold an address.
        digest = salted_hmac(self.refusal, repr(who), algorithm="sha256").hexdigest()
        now = timezone.now()
        fresh = {"used": 0, "renews_at": now + self.period}
        allowance, _ = Allowance.objects.get_or_create(digest=digest, defaults=fresh)
        row = Allowance.objects.filter(digest=digest)
        if allowance.renews_at <= now:
            row.filter(renews_at__lte=now).update(**fresh)
        if not row.filter(used__lt=self.most).update(used=F("used") + 1):
            raise TooOften(self.refusal)


WRITES = Limit(
    120, timedelta(minutes=5), "That is a lot of changes at once. Try again in five minutes."
)
MAILS_TO_ADDRESS = Limit(
    3,
    timedelta(hours=1),
    "We have sent that address several links. Use the latest, or try again in an hour.",
)
MAILS_FROM_SITE = Limit(
    300, timedelta(hours=1), "Too many people are signing in just now. Try again in an hour."
)
