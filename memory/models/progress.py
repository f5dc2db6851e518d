"""Rows that make work count once."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from conversations.models import Message, Session
from core.models import Workspace
from memory.models.memos import Memo


class Capture(models.Model):
    """This message, as it now reads, has been through capture."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True)
    compared = models.BooleanField(
        default=False, help_text="It was also compared, whole, with the memos that it could change."
    )

    def __str__(self) -> str:
        return f"Capture of message {self.pk}"


class Recapture(models.Model):
    """A withheld message is to be captured again. The row lasts only until its job has run."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True)
    earlier_text = models.TextField(blank=True)
    kept = ArrayField(models.TextField(), default=list, help_text="Statements that had memos.")
    kept_digests = ArrayField(models.TextField(), default=list)
    deleted = ArrayField(models.TextField(), default=list)

    def __str__(self) -> str:
        return f"Recapture of message {self.pk}"


class ThreadSubscription(models.Model):
    memo = models.ForeignKey(Memo, models.CASCADE, related_name="subscriptions", db_index=False)
    thread = models.ForeignKey(Session, models.CASCADE, related_name="subscriptions")
    last_message = models.ForeignKey(
        Message, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    evaluated_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["memo", "thread"], name="a_memo_subscribes_once")
        ]

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class MemoReceipt(models.Model):
    """The hashes of a write that had an id. It outlives its memo, so a retry cannot undelete."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=32)
    memo = models.ForeignKey(Memo, models.SET_NULL, null=True, related_name="receipts")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "key"], name="a_write_counts_once")
        ]

    def __str__(self) -> str:
        return self.key
