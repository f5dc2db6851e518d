from django.db import models

from conversations.models import Person, Session


class Lane(models.Model):
    """What carries over between one person's turns in a session.

    It is kept for each set of readers, so nothing felt in private shows in a shared reply.
    """

    session = models.ForeignKey(Session, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="lanes")
    readers = models.CharField(max_length=32, help_text="A hash of their keys.")
    mode = models.CharField(max_length=32, blank=True)
    emotion = models.JSONField(null=True, blank=True)
    felt_at = models.DateTimeField(null=True, blank=True)
    felt_turn = models.PositiveIntegerField(default=0)
    surfaced_turn = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["session", "person", "readers"], name="lane_is_unique")
        ]

    def __str__(self) -> str:
        return f"Lane {self.pk}"
