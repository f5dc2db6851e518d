"""What is distilled from one lane of a session: its messages that one audience may see."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from conversations.models.audiences import Audience, VisibleQuerySet
from conversations.models.messages import Message
from conversations.models.sessions import Session
from core.models import Workspace
from core.prepared import Param


class Summary(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="summaries")
    session = models.ForeignKey(Session, models.CASCADE, related_name="summaries", db_index=False)
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="+")
    narrative = models.TextField(blank=True)
    themes = ArrayField(models.TextField(), default=list)
    emotional_journey = models.TextField(blank=True)
    unresolved_topics = ArrayField(models.TextField(), default=list)
    sources = models.ManyToManyField(Message, related_name="summaries")
    message_count = models.PositiveIntegerField(default=0)
    last_message = models.ForeignKey(
        Message, models.CASCADE, related_name="+", help_text="The next roll starts after it."
    )
    llm_written = models.BooleanField(default=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = VisibleQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "summaries"
        constraints = [
            models.UniqueConstraint(fields=["session", "audience"], name="one_summary_a_lane")
        ]

    def __str__(self) -> str:
        return f"Summary {self.pk}"

    @property
    def covered(self) -> Q:
        """Selects the messages that it stands for."""
        return self.covering(self.pk)

    @staticmethod
    def covering(summary: int | Param) -> Q:
        return Q(pk__in=Summary.sources.through.objects.filter(summary=summary).values("message"))

    def covered_among(self, messages: list[Message]) -> set[Message]:
        links = Summary.sources.through.objects.filter(summary=self, message__in=messages)
        keys = set(links.values_list("message", flat=True))
        return {message for message in messages if message.pk in keys}


class SessionThemes(models.Model):
    """What a lane was about, however short. Later sessions open with these."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="themes", db_index=False)
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="+")
    company = models.ForeignKey(
        Audience,
        models.RESTRICT,
        related_name="+",
        db_index=False,
        help_text="The session's people.",
    )
    themes = ArrayField(models.TextField(), default=list)
    sources = models.ManyToManyField(Message, related_name="session_themes")
    last_message_at = models.DateTimeField()

    objects = VisibleQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "session themes"
        constraints = [
            models.UniqueConstraint(fields=["session", "audience"], name="one_theme_list_a_lane")
        ]
        indexes = [models.Index(fields=["company", "last_message_at"], name="themes_by_company")]

    def __str__(self) -> str:
        return f"Themes {self.pk}"
