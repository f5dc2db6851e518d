"""The word index. Each row repeats its text's audience, so a search reads no one else's."""

from django.db import models
from django.db.models import Q

from conversations.models import Audience, Message, Person
from memory.models.memos import Memo


class Entry(models.Model):
    """What ranking needs to know about a searchable text, without reading it."""

    audience = models.ForeignKey(Audience, models.CASCADE, related_name="+", db_index=False)
    # It is always the text's own person, whose erasure removes the entry along with the text.
    speaker = models.ForeignKey(
        Person, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    length = models.PositiveIntegerField(help_text="In terms.")
    asks = models.BooleanField()
    first_day = models.DateField(null=True, help_text="Of the first period that it speaks of.")
    last_day = models.DateField(null=True)

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["audience", "speaker"], name="%(class)s_speakers"),
            models.Index(
                fields=["audience", "first_day"],
                condition=Q(first_day__isnull=False),
                name="%(class)s_days",
            ),
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"


class MessageEntry(Entry):
    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="entry")


class MemoEntry(Entry):
    memo = models.OneToOneField(Memo, models.CASCADE, primary_key=True, related_name="entry")


class Posting(models.Model):
    """One term of one text."""

    # Checking this key for every word would have all writers of an audience lock one row.
    audience = models.ForeignKey(
        Audience, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    term = models.TextField(db_collation="C")
    weight = models.FloatField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return "Posting"


class MessagePosting(Posting):
    pk = models.CompositePrimaryKey("message", "term")
    message = models.ForeignKey(Message, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["audience", "term", "-weight", "-message"], name="message_postings"
            )
        ]


class MemoPosting(Posting):
    pk = models.CompositePrimaryKey("memo", "term")
    memo = models.ForeignKey(Memo, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["audience", "term", "-weight", "-memo"], name="memo_postings")
        ]
