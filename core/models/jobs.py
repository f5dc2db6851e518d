from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.models.workspaces import Workspace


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
    priority = models.SmallIntegerField()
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
            models.Index(fields=["priority", "id"], condition=Q(failed_at=None), name="job_queue")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}"


class Schedule(models.Model):
    """When a periodic job is next due. Whichever worker moves the time on queues the job."""

    kind = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.kind
