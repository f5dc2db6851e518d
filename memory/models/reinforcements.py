from datetime import datetime
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Least

from conversations.models import Message, Person
from core.prepared import Param
from memory.models.memos import Memo


class ReinforcementQuerySet(models.QuerySet["Reinforcement"]):
    def outdated(self, by: datetime | Param | None = None) -> Self:
        """Those that no longer hold, each with `since`. This is the one rule for it."""
        # PostgreSQL's LEAST passes over nulls.
        rows = self.annotate(since=Least("outdated_at", "memo__held_until", "memo__retired_at"))
        return rows.filter(since__lte=by) if by else rows.filter(since__isnull=False)

    def current(self) -> Self:
        """Those that hold for as long as their memo does."""
        return self.filter(outdated_at=None)

    def edits(self) -> Self:
        return self.filter(type=Reinforcement.Type.EDIT)


class Reinforcement(models.Model):
    """One time that a memo was stated. These are its anchors and its proof."""

    class Type(models.TextChoices):
        ORIGINAL = "original"
        MERGE = "merge"
        THREAD_UPDATE = "thread_update"
        EDIT = "edit"

    class Cause(models.TextChoices):
        EDIT = "edit"
        MERGE = "merge"

    memo = models.ForeignKey(Memo, models.CASCADE, related_name="reinforcements", db_index=False)
    statement = models.TextField()
    person = models.ForeignKey(
        Person, models.CASCADE, null=True, blank=True, related_name="reinforcements"
    )
    message = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="reinforcements"
    )
    leans_on = models.ManyToManyField(
        Message,
        blank=True,
        related_name="leaning_reinforcements",
        help_text="Other messages that gave it its words or meaning, as a question does to a yes.",
    )
    type = models.CharField(max_length=16, choices=Type)
    similarity = models.FloatField(default=1)
    llm_verified = models.BooleanField(default=False)
    weight = models.FloatField(default=1)
    said_at = models.DateTimeField()
    metadata = models.JSONField(
        null=True, blank=True, help_text="What a client wrote it with. A message has its own."
    )
    shapes_text = models.BooleanField(default=False, help_text="The memo's wording came from it.")
    # Kept so that a memo can be rebuilt from this statement at once, with no model to call.
    topics = ArrayField(models.CharField(max_length=200), default=list, blank=True)
    attribute_keys = ArrayField(models.TextField(), default=list, editable=False)

    outdated_at = models.DateTimeField(
        null=True, blank=True, help_text="When its memo went on without it."
    )
    outdated_by = models.CharField(max_length=8, choices=Cause, blank=True)
    echoes = models.ManyToManyField(
        Message,
        blank=True,
        related_name="echoed",
        help_text="The assistant's messages that repeat it, found once it is outdated.",
    )

    objects = ReinforcementQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["memo", "message"], name="a_message_counts_once")
        ]

    def __str__(self) -> str:
        return f"Reinforcement {self.pk}"

    @property
    def wordings(self) -> set[str]:
        """What an echo of it may say. A reply in a thread, such as "agreed", says nothing alone."""
        own = set() if self.type == Reinforcement.Type.THREAD_UPDATE else {self.statement}
        return own | ({self.memo.text} if self.shapes_text and not self.outdated_at else set())
