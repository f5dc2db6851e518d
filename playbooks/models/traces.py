import uuid
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.models import Message, Person, Session
from core.models import Workspace
from playbooks.bullets import Situation


def new_id() -> str:
    return uuid.uuid4().hex


class Trace(models.Model):
    """What one context saw and showed, and the feedback on it: ids, numbers and labels."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="traces", db_index=False)
    external_id = models.CharField("id", max_length=32, default=new_id)
    person = models.ForeignKey(
        Person, models.CASCADE, null=True, blank=True, related_name="traces", db_index=False
    )
    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="traces"
    )
    message = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="traces"
    )
    at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)

    emotion = models.CharField(max_length=50, blank=True)
    mode = models.CharField(max_length=50, blank=True)
    stage = models.PositiveSmallIntegerField(null=True, blank=True)
    topics = ArrayField(models.CharField(max_length=50), default=list, blank=True)
    candidates = models.JSONField(
        default=list, help_text="memo, age_days, score, shown, rank, reason"
    )
    version = models.PositiveIntegerField(default=0, help_text="Of the playbook.")
    applied = ArrayField(models.CharField(max_length=32), default=list, blank=True)
    details = models.JSONField(default=dict, blank=True)

    rating = models.SmallIntegerField(null=True, blank=True)
    helpful = ArrayField(models.BigIntegerField(), default=list, blank=True)
    harmful = ArrayField(models.BigIntegerField(), default=list, blank=True)
    rated_at = models.DateTimeField(null=True, blank=True)
    used = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="Memos that the reply used."
    )
    corrected = models.BooleanField(
        default=False, help_text="The next message corrected the reply."
    )
    reviewed = models.BooleanField(default=False, help_text="The cycle has seen it as it is now.")
    outdated = models.BooleanField(default=False, help_text="Their taste has changed since.")
    counted = models.BooleanField(default=False, help_text="It is in its bullets' counts.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "external_id"], name="trace_id_is_unique"),
            models.CheckConstraint(condition=Q(rating__range=(-1, 1)), name="rating_in_range"),
        ]
        indexes = [
            models.Index(fields=["person", "id"], name="trace_turns"),
            BrinIndex(fields=["created_at"], name="trace_ages"),
        ]

    def __str__(self) -> str:
        return f"Trace {self.external_id}"

    @property
    def situation(self) -> Situation:
        return Situation(self.emotion or None, self.mode or None, self.stage, tuple(self.topics))

    @property
    def shown(self) -> list[dict[str, Any]]:
        """In rank order. Those without a rank, such as open loops, come last."""
        shown = [candidate for candidate in self.candidates if candidate["shown"]]
        return sorted(shown, key=lambda candidate: (candidate["rank"] is None, candidate["rank"]))
