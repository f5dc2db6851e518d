from django.contrib.postgres.fields import ArrayField
from django.db import models

from conversations.models import Message, Person
from memory.models.memos import Memo


class Reinforcement(models.Model):
    """One time that a memo was stated. These are its anchors and its proof."""

    class Type(models.TextChoices):
        ORIGINAL = "original"
        MERGE = "merge"
        THREAD_UPDATE = "thread_update"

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

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["memo", "message"], name="a_message_counts_once")
        ]

    def __str__(self) -> str:
        return f"Reinforcement {self.pk}"
