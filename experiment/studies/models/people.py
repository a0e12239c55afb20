"""Who takes part."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from experiment.studies.models.design import Condition, Study, new_token
from experiment.whole_numbers import number_in


def keyed_hash(identifier: str) -> str:
    """Recognises an address or id again. Without the secret key it cannot even be guessed."""
    return salted_hmac("identity", identifier, algorithm="sha256").hexdigest()


SEALED = "-"  # no link can begin so


def sealed(token: str) -> str:
    """What stands in for a token once it is erased: it recognises the link, but is not one."""
    return token if token.startswith(SEALED) else SEALED + keyed_hash(f"link/{token}")[:31]


class Wave(models.Model):
    """People enrolled together, and how they were drawn."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="waves")
    number = models.PositiveIntegerField()
    source = models.CharField(max_length=300)
    size = models.PositiveIntegerField()
    # Set for a sample: its seed, and how many people it was drawn from.
    seed = models.PositiveIntegerField(null=True, blank=True)
    population = models.PositiveIntegerField(null=True, blank=True)
    active_since = models.DateField(null=True, blank=True)
    notes = models.JSONField(default=list)  # who was left out, by line and never by address
    enrolled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("number",)
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="wave_once")]

    def __str__(self) -> str:
        return f"Wave {self.number}"


class Participant(models.Model):
    class Step(models.TextChoices):
        CONSENT = "consent"
        KNOWN_TAGS = "known"
        TAGS = "tags"
        CHECK = "check"
        SURVEY = "survey"
        DONE = "done"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants", db_index=False)
    number = models.PositiveIntegerField()  # within the study; results know people only by this
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="participants")
    # None for someone who came by the open link.
    wave = models.ForeignKey(Wave, models.CASCADE, null=True, blank=True, related_name="+")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    has_history = models.BooleanField(default=False)

    email = models.EmailField(blank=True)
    name = models.TextField(blank=True)
    member = models.TextField(blank=True)  # their id in the data set
    recruit_id = models.CharField(max_length=100, blank=True)  # such as Prolific's
    recruit_details = models.JSONField(default=dict)  # the recruiter's other parameters
    # Once their address and ids are erased, the keyed hash of each, by field.
    erased = models.JSONField(default=dict)

    step = models.CharField(max_length=10, choices=Step, default=Step.CONSENT)
    consent_version = models.PositiveIntegerField(null=True, blank=True)
    known_tags = models.JSONField(default=list)
    plan = models.JSONField(default=list)  # their tags in page order; blanks in an adaptive arm
    checks_passed = models.PositiveSmallIntegerField(default=0)
    checks_failed = models.PositiveSmallIntegerField(default=0)
    median_seconds = models.FloatField(null=True, blank=True)  # per page, once finished
    exclusion = models.CharField(max_length=300, blank=True)  # the researcher's reason

    enrolled_at = models.DateTimeField(default=timezone.now)
    declined_at = models.DateTimeField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    surveyed_at = models.DateTimeField(null=True, blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        # The monitor counts from these alone, without reading the rows.
        indexes = [
            models.Index(fields=["condition", "step", "declined_at"], name="funnel"),
            models.Index(fields=["study", "started_at"], name="starts"),
            models.Index(fields=["study", "finished_at"], name="finishes"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="number_once"),
            *(
                models.UniqueConstraint(
                    fields=["study", field], condition=~Q(**{field: ""}), name=f"{field}_once"
                )
                for field in ("email", "member", "recruit_id")
            ),
        ]

    def __str__(self) -> str:
        return pseudonym(self.number)

    @property
    def link(self) -> str:
        if self.token.startswith(SEALED):
            return ""
        # Among this app's addresses only: loading all of them would import the whole admin.
        return settings.TAGSEED_URL + reverse(
            "participate", "experiment.studies.urls", [self.token]
        )

    @property
    def seal(self) -> str:
        """The same before and after erasure, so whatever must outlast that derives from it."""
        return sealed(self.token)

    def hashes(self) -> dict[str, str]:
        """Of their address and ids, whether or not those are erased yet."""
        held = {field: getattr(self, field) for field in ("email", "member", "recruit_id")}
        return {**self.erased, **{field: keyed_hash(one) for field, one in held.items() if one}}

    @property
    def stage(self) -> str:
        reached = {
            "withdrawn": self.withdrawn_at,
            "surveyed": self.surveyed_at,
            "finished": self.finished_at,
            "started": self.started_at,
            "declined": self.declined_at,
        }
        return next((stage for stage, time in reached.items() if time), "enrolled")

    @property
    def adapts(self) -> bool:
        """Whether their tags are chosen page by page. The plan tells, which saves a query."""
        return "" in self.plan

    @property
    def checks_done(self) -> int:
        return self.checks_passed + self.checks_failed

    @property
    def too_fast(self) -> bool:
        limit = self.study.protocol.fast_seconds
        return self.median_seconds is not None and self.median_seconds < limit


def pseudonym(number: int) -> str:
    return f"P{number:04}"


def number_of(typed: str) -> int | None:
    """From a pseudonym, with or without its letter and zeros."""
    return number_in(typed.lstrip("Pp"))


class Suppression(models.Model):
    """An address that no study may write to."""

    class Reason(models.TextChoices):
        UNSUBSCRIBED = "unsubscribed"
        WITHDREW = "withdrew"
        BOUNCED = "bounced"
        COMPLAINED = "complained"
        ADDED = "added", "Added by a researcher"

    # What a person asked for is not a researcher's to undo.
    LIFTABLE = (Reason.BOUNCED, Reason.ADDED)

    key = models.CharField(max_length=64, unique=True)
    reason = models.CharField(max_length=20, choices=Reason)
    added_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_reason_display()

    @staticmethod
    def key_of(address: str) -> str:
        return keyed_hash(address.strip().lower())

    @classmethod
    def add(cls, address: str, reason: str) -> None:
        cls.add_key(cls.key_of(address), reason)

    @classmethod
    def add_key(cls, key: str, reason: str) -> None:
        entry, _ = cls.objects.get_or_create(key=key, defaults={"reason": reason})
        if entry.reason in cls.LIFTABLE and reason not in cls.LIFTABLE:
            cls.objects.filter(pk=entry.pk).update(reason=reason, added_at=timezone.now())
