"""Counting against a rate limit, in the database so that every process shares the count."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from experiment.limits.models import Allowance
from seeding.errors import InputError


class TooOften(InputError):
    def __init__(self, refusal: str, wait: timedelta) -> None:
        super().__init__(refusal)
        self.seconds = max(1, ceil(wait.total_seconds()))


@dataclass(frozen=True)
class Limit:
    """So many in a period, which starts with the first. Refused tries do not lengthen it."""

    name: str
    most: int
    period: timedelta
    refusal: str

    def spend(self, *who: object) -> None:
        now, row = timezone.now(), self._row(who)
        unspent = row.filter(used__lt=self.most, renews_at__gt=now)
        if unspent.update(used=F("used") + 1):
            return
        row.filter(renews_at__lte=now).delete()
        fresh = {"renews_at": now + self.period}
        allowance, _ = Allowance.objects.get_or_create(digest=self._digest(who), defaults=fresh)
        if not unspent.update(used=F("used") + 1):
            raise TooOften(self.refusal, allowance.renews_at - now)

    def refund(self, *who: object) -> None:
        """For limits on failures. Counting only afterwards would let a burst of tries through."""
        self._row(who).filter(used__gt=0).update(used=F("used") - 1)

    def _row(self, who: tuple[object, ...]) -> QuerySet[Allowance]:
        return Allowance.objects.filter(digest=self._digest(who))

    def _digest(self, who: tuple[object, ...]) -> str:
        # Keyed, as `who` may hold an address, and all of those can be tried against a plain hash.
        return salted_hmac(self.name, repr(who), algorithm="sha256").hexdigest()


@transaction.atomic
def spend_all(*charges: tuple[Limit, object]) -> None:
    """All or none, so that a refused client uses up nobody else's allowance."""
    for limit, who in charges:
        limit.spend(who)


def clear_old_counters() -> None:
    old = Allowance.objects.filter(renews_at__lte=timezone.now())
    if old.exists():  # even an empty delete takes SQLite's write lock
        old.delete()
