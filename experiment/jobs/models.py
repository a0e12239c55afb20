from django.conf import settings
from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Background work. The row is the truth; a queue only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    RETRYABLE = (State.FAILED, State.CANCELLED)

    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    # What the job is about, such as "study:3" or "study:3:export", so that pages can show it.
    subject = models.CharField(max_length=200, db_index=True)
    scope = models.CharField(max_length=200)  # the subject's first two parts
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveIntegerField(default=0)
    cancelling = models.BooleanField(default=False)
    share_done = models.FloatField(default=0)
    step = models.TextField(blank=True)
    error = models.TextField(blank=True)
    link = models.TextField(blank=True)  # to what the job made
    result = models.JSONField(null=True, blank=True)  # of a job that stores nothing else

    created_at = models.DateTimeField("created", default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ("-id",)
        indexes = [models.Index(fields=["state", "due_at"], name="job_due")]
        constraints = [
            models.UniqueConstraint(
                fields=["function", "subject"],
                condition=models.Q(state="queued"),
                name="job_waits_once",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def retryable(self) -> bool:
        return self.state in self.RETRYABLE

    @property
    def scheduled(self) -> bool:
        return self.state == self.State.QUEUED and self.due_at > timezone.now()

    @property
    def overdue(self) -> bool:
        """Whether it has waited so long that there may be no worker."""
        waited = (timezone.now() - self.due_at).total_seconds()
        return self.state == self.State.QUEUED and waited > 15
