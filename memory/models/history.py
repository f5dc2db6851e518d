from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.models import Message
from core.models import Workspace
from memory.models.memos import Memo


class MemoChange(models.Model):
    """One entry in a memo's history. Its words are wiped when a source of them is withdrawn."""

    class Action(models.TextChoices):
        CREATED = "created"
        REINFORCED = "reinforced"
        REVISED = "revised"
        SUPERSEDES = "supersedes"
        SUPERSEDED = "superseded"
        DENIED = "denied"
        FLAGGED = "flagged"
        RESOLVED = "resolved"
        CLOSED = "closed"
        REOPENED = "reopened"
        ARCHIVED = "archived"
        RESTORED = "restored"
        EDITED = "edited"
        MERGED = "merged"
        REBUILT = "rebuilt"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    memo = models.ForeignKey(Memo, models.CASCADE, related_name="history")
    action = models.CharField(max_length=16, choices=Action)
    reasoning = models.TextField(blank=True)
    old_text = models.TextField(blank=True)
    other = models.ForeignKey(Memo, models.SET_NULL, null=True, blank=True, related_name="+")
    message = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="+")
    confidence = models.FloatField(null=True, blank=True)
    llm_verified = models.BooleanField(default=False)
    operator = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["workspace", "at"], name="memo_change_times")]

    def __str__(self) -> str:
        return self.get_action_display()


class Conflict(models.Model):
    """Two memos that may not both be true. Both stay active until someone decides."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="conflicts")
    older = models.ForeignKey(Memo, models.CASCADE, related_name="+")
    newer = models.ForeignKey(Memo, models.CASCADE, related_name="+")
    reasoning = models.TextField(blank=True)
    confidence_taken = models.FloatField(default=0, help_text="From the older, until resolved.")
    created_at = models.DateTimeField(default=timezone.now)
    resolved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["older", "newer"], name="a_pair_is_flagged_once"),
            models.CheckConstraint(
                condition=~Q(older=models.F("newer")), name="a_conflict_has_two_memos"
            ),
        ]

    def __str__(self) -> str:
        return f"Conflict {self.pk}"
