from typing import Self

from django.db import models
from django.utils import timezone

from conversations.models import Message
from conversations.models.audiences import AnyReaders, Readers
from memory.models.memos import Memo


class LaterLinkQuerySet(models.QuerySet["LaterLink"]):
    def standing(self) -> Self:
        """Those that nobody has dismissed, whose words may be recalled, and are the last word."""
        return self.filter(
            dismissed_at=None,
            message__withheld=False,
            message__at__gte=models.F("memo__last_reinforced_at"),
        )

    def for_review(self) -> Self:
        return self.standing().filter(memo__status=Memo.Status.ACTIVE, memo__closed_at=None)

    def visible_to(self, readers: Readers | AnyReaders) -> Self:
        """A link is as private as its message, whoever may see the memo."""
        return self.standing().filter(message__in=Message.objects.recallable_by(readers))


class LaterLink(models.Model):
    """Later words that may have changed a memo. It stays active, and is shown with them."""

    memo = models.ForeignKey(Memo, models.CASCADE, related_name="later_links", db_index=False)
    message = models.ForeignKey(Message, models.CASCADE, related_name="later_links")
    text = models.TextField(help_text="The part of the message that bears on the memo.")
    confidence = models.FloatField(help_text="That the memo has changed.")
    asks_to_forget = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    dismissed_at = models.DateTimeField(
        null=True, blank=True, help_text="The row stays, so that it is not made again."
    )

    objects = LaterLinkQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["memo", "message"], name="a_message_links_once")
        ]

    def __str__(self) -> str:
        return f"Later link {self.pk}"
