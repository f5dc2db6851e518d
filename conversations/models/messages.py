from collections.abc import Collection
from typing import Self

from django.db import models
from django.db.models import F, Min, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from conversations.models.audiences import AnyReaders, Audience, Readers
from conversations.models.people import Person
from conversations.models.scopes import ScopedQuerySet, scope_field
from conversations.models.sessions import Session
from core.models import Workspace
from core.text import digest

#: The roles that speak for the assistant.
ANSWERING = ("assistant", "tool")


class MessageQuerySet(ScopedQuerySet["Message"]):
    def recallable_by(self, readers: Readers | AnyReaders) -> Self:
        """What may go into a search result, a summary or a prompt."""
        return self.visible_to(readers).in_scope(readers.scope).filter(withheld=False)

    def before(self, message: "Message") -> Self:
        """Earlier messages of its session. Messages of one instant stand in order of arrival."""
        earlier = Q(at__lt=message.at) | Q(pk__lt=message.pk)
        return self.filter(
            earlier, session=message.session_id, session__isnull=False, at__lte=message.at
        )

    def with_question(self) -> Self:
        """`question` is what each answers: its person's last turn, or else its thread's root."""
        spoken = (
            Message.objects.filter(session=OuterRef("session"), role=Message.Role.USER)
            .filter(Q(at__lt=OuterRef("at")) | Q(pk__lt=OuterRef("pk")), at__lte=OuterRef("at"))
            .filter(person=Coalesce(OuterRef("person"), F("person")))
            .order_by("-at", "-pk")
        )
        last = Subquery(spoken.values("pk")[:1])
        return self.annotate(question=Coalesce(last, F("session__branched_from")))

    def answering(self, ids: Collection[int]) -> Self:
        """The assistant's answers to these, up to their person's next message."""
        questions = Message.objects.filter(pk__in=ids, role=Message.Role.USER)
        if not (first := questions.aggregate(at=Min("at"))["at"]):
            return self.none()
        places = questions.values_list("session", "threads").distinct()
        sessions = {pk for place in places for pk in place if pk}
        answers = self.filter(session__in=sessions, role__in=ANSWERING, at__gte=first)
        return answers.with_question().filter(question__in=ids)


class Message(models.Model):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        SYSTEM = "system"
        TOOL = "tool"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="messages")
    session = models.ForeignKey(
        Session, models.CASCADE, null=True, blank=True, related_name="messages", db_index=False
    )
    external_id = models.CharField("id", max_length=255)
    role = models.CharField(max_length=16, choices=Role, default=Role.USER)
    person = models.ForeignKey(
        Person,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="messages",
        help_text="Who said it or, in other roles than user, whom it addresses.",
    )
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="messages", db_index=False)
    scope = scope_field()
    name = models.CharField(
        max_length=255, blank=True, default="", db_default="", help_text="Of an agent or a tool."
    )
    text = models.TextField()
    tool_calls = models.JSONField(default=list, db_default=[], blank=True)
    tool_call_id = models.CharField(max_length=255, blank=True, default="", db_default="")
    at = models.DateTimeField()
    shared = models.BooleanField(default=False)
    emotion = models.JSONField(null=True, blank=True, help_text="primary, intensity (0-10), energy")
    reactions = models.JSONField(default=dict, blank=True, help_text="A count for each reaction.")
    metadata = models.JSONField(default=dict, blank=True)
    revision = models.PositiveIntegerField(
        default=0, help_text="Grows when the text or audience changes, so jobs can tell."
    )
    withheld = models.BooleanField(default=False, help_text="A memo from it was deleted.")
    fingerprint = models.CharField(max_length=32, blank=True, editable=False)

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["session", "external_id"], name="message_id_is_unique_in_session"
            ),
            models.UniqueConstraint(
                fields=["person", "external_id"],
                condition=Q(session=None),
                name="loose_message_id_is_unique_for_person",
            ),
            models.CheckConstraint(
                condition=Q(person__isnull=False) | (Q(session__isnull=False) & ~Q(role="user")),
                name="user_and_loose_messages_have_a_person",
            ),
        ]
        indexes = [
            models.Index(fields=["session", "at", "id"], name="message_turns"),
            models.Index(fields=["audience", "at"], name="message_times"),
        ]
        permissions = [("read_private_transcripts", "Can read private transcripts")]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class MessageTombstone(models.Model):
    """The hash of a deleted message's ids, so that a client's retry cannot bring it back."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    key = models.CharField(max_length=32)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "key"], name="tombstone_is_unique")
        ]

    def __str__(self) -> str:
        return self.key

    @staticmethod
    def key_for(session: str | None, person: str | None, message: str) -> str:
        return digest(session, None if session else person, message)
