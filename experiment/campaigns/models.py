from datetime import datetime, timedelta

from django.db import models

from experiment.studies.models import Condition, Participant, Study

INVITATION = 0


class Campaign(models.Model):
    """A study's invitation, or one of its reminders. Nobody gets the same campaign twice."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="campaigns", db_index=False)
    number = models.PositiveSmallIntegerField()  # INVITATION, and then the reminders
    subject = models.CharField(max_length=200)
    body = models.TextField()

    # When to gather its recipients; cleared once they are gathered.
    send_at = models.DateTimeField(null=True, blank=True)
    # Makes a reminder automatic, counting from each person's own invitation.
    days_after = models.PositiveSmallIntegerField(null=True, blank=True)
    per_hour = models.PositiveIntegerField(null=True, blank=True)
    paused = models.BooleanField(default=False)

    # When its mail last moved, and when a researcher last said that late mail may go.
    worked_at = models.DateTimeField(null=True, blank=True)
    confirmed_at = models.DateTimeField(null=True, blank=True)
    # Why the mail server takes nothing, and since when.
    trouble = models.TextField(blank=True)
    trouble_since = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "mail"
        ordering = ("number",)
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="campaign_once")]

    def __str__(self) -> str:
        return f"Reminder {self.number}" if self.is_reminder else "Invitation"

    @property
    def is_reminder(self) -> bool:
        return self.number != INVITATION

    @property
    def next_slot(self) -> datetime | None:
        """The earliest time at which the rate limit lets another message go."""
        if self.per_hour and self.worked_at:
            return self.worked_at + timedelta(hours=1) / self.per_hour
        return None


class Message(models.Model):
    """One campaign to one person. Their address, name and link stay in the participant's row."""

    class State(models.TextChoices):
        PENDING = "pending"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        SUPPRESSED = "suppressed"
        UNCERTAIN = "uncertain"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="messages", db_index=False)
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="messages")
    # The participant's, which never changes. Here it lets an index alone give the funnel.
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="+", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    # Our own words and the reply's codes: a server's words may quote the address.
    note = models.CharField(max_length=200, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField()
    first_tried_at = models.DateTimeField(null=True, blank=True)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "participant"], name="message_once")
        ]
        indexes = [
            models.Index(fields=["campaign", "state", "due_at", "id"], name="message_due"),
            models.Index(fields=["campaign", "state", "condition"], name="message_counts"),
        ]

    def __str__(self) -> str:
        return f"{self.campaign} to {self.participant}"
