from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.models.audiences import Readers
from conversations.models.people import Person
from conversations.models.scopes import scope_field
from core.models import Workspace
from core.prepared import Param, prepared


class SessionQuerySet(models.QuerySet["Session"]):
    def open_to(self, readers: Readers) -> Self:
        """Sessions that all the readers are in. Each message still has its own audience."""
        joined = Q(pk__in=[])
        if readers.people:
            members = Session.people.through.objects.values("session")
            joined = Q(*(Q(pk__in=members.filter(person=pk)) for pk in readers.people))
        return self.filter(joined | Q(kind=Session.Kind.CHANNEL), workspace=readers.workspace)


class Session(models.Model):
    class Kind(models.TextChoices):
        CHAT = "chat"
        CHANNEL = "channel"
        PARTNER = "partner"
        REFLECTION = "reflection"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="sessions")
    external_id = models.CharField("id", max_length=255)
    kind = models.CharField(max_length=16, choices=Kind, editable=False)
    people = models.ManyToManyField(Person, blank=True, related_name="sessions")
    scope = scope_field()
    stage = models.PositiveSmallIntegerField(null=True, blank=True)
    last_mode = models.CharField(max_length=32, blank=True)
    last_emotion = models.JSONField(
        null=True, blank=True, help_text="Kept only while the session has one person."
    )
    branched_from = models.ForeignKey(
        "Message", models.SET_NULL, null=True, blank=True, related_name="threads"
    )
    # These two outlive `branched_from`, which is lost when that message is deleted.
    is_thread = models.BooleanField(db_default=False, default=False, editable=False)
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children", editable=False
    )
    linked_session = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="reflections"
    )
    metadata = models.JSONField(default=dict, blank=True)
    fingerprint = models.CharField(max_length=32, blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = SessionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "external_id"], name="session_id_is_unique"
            ),
            models.CheckConstraint(condition=Q(stage__lte=4), name="stage_is_0_to_4"),
            models.CheckConstraint(
                condition=Q(linked_session=None) | Q(kind="reflection"),
                name="only_reflections_link",
            ),
        ]

    def __str__(self) -> str:
        return self.external_id

    @cached_property
    def members(self) -> list[Person]:
        """Its people, read once. A writer, who may have changed them, asks `people`."""
        return _members().all(session=self.pk)


@prepared
def _members() -> models.QuerySet[Person]:
    return Person.objects.filter(sessions=Param("session"))
