from enum import IntEnum
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from core.models.workspaces import Workspace


class Queue(models.TextChoices):
    """Each has an actor and threads of its own, and can be given workers of its own."""

    EMBEDDING = "embedding"
    EVOLUTION = "evolution"
    SUMMARIES = "summaries"
    MAINTENANCE = "maintenance"


class Priority(IntEnum):
    """A row's priority is one of these plus its kind's `order`. Lower runs sooner."""

    LIVE = 0
    #: Just said, but too long to take a thread that live work may need.
    LARGE = 50
    BULK = 100

    @classmethod
    def of(cls, priority: int) -> "Priority":
        return max(level for level in cls if level <= priority)


#: Where the next turn is looked for. Periodic jobs have no workspace.
TURN_ORDER = (F("workspace").asc(nulls_first=True), "priority", "id")


class JobQuerySet(models.QuerySet["Job"]):
    def failed(self) -> Self:
        return self.filter(failed_at__isnull=False)

    def pending(self) -> Self:
        """Work that is owed now. A job that was asked for at a later time is not owed yet."""
        return self.filter(Q(run_after__lte=timezone.now()) | ~Q(error=""), failed_at=None)

    def claimable(self) -> Self:
        now = timezone.now()
        unleased = Q(leased_until=None) | Q(leased_until__lt=now)
        return self.filter(unleased, failed_at=None, run_after__lte=now)


class Job(models.Model):
    """Work still to do on one row. It is deleted when done, and holds no one's text."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=100)
    target = models.BigIntegerField()
    queue = models.CharField(max_length=16, choices=Queue, db_default=Queue.EVOLUTION.value)
    priority = models.SmallIntegerField()
    live = models.GeneratedField(
        expression=Q(priority__lt=Priority.LARGE.value),  # type: ignore[arg-type]
        output_field=models.BooleanField(),
        db_persist=True,
    )
    size = models.PositiveIntegerField(db_default=0, help_text="Characters to read, if known.")
    created_at = models.DateTimeField(default=timezone.now)
    run_after = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True)
    requested = models.BooleanField(default=True, help_text="Asked for since it was last claimed.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target"], name="one_job_a_target")]
        indexes = [
            models.Index(
                "queue", "live", *TURN_ORDER, condition=Q(failed_at=None), name="job_turns"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}"


class Schedule(models.Model):
    """When a periodic job is next due. Whichever worker moves the time on queues the job."""

    kind = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.kind
