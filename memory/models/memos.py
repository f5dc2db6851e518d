import uuid
from datetime import UTC, datetime, tzinfo
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from conversations.models import Audience, Message, Person
from conversations.models.scopes import ScopedQuerySet, scope_field
from core.models import Workspace
from core.prepared import Param
from memory.strength import Standing, Strength, strength_of


def new_id() -> str:
    return uuid.uuid4().hex


def unexpired(time: datetime | Param | Now) -> Q:
    return Q(expires_at=None) | Q(expires_at__gt=time)


class MemoQuerySet(ScopedQuerySet["Memo"]):
    def active(self) -> Self:
        return self.filter(status=Memo.Status.ACTIVE)

    def with_status(self, status: str, time: datetime) -> Self:
        """One that has expired counts as archived, though the job may be yet to store that."""
        if status == Memo.Status.ACTIVE:
            return self.active().filter(unexpired(time))
        expired = Q(status=Memo.Status.ACTIVE, expires_at__lte=time)
        return self.filter(Q(status=status) | (expired if status == Memo.Status.ARCHIVED else Q()))

    def held_at(self, time: datetime) -> Self:
        return self.filter(Q(held_until=None) | Q(held_until__gt=time), held_from__lte=time)


class Memo(models.Model):
    class Kind(models.TextChoices):
        NOTE = "note"
        FACT = "fact"
        GOAL = "goal"
        GRATITUDE = "gratitude"
        EVENT = "event"
        OPEN_LOOP = "open_loop"
        AGREEMENT = "agreement"
        EXPERIMENT = "experiment"
        NEED = "need"
        BOUNDARY = "boundary"
        INSTRUCTION = "instruction"

    class FactType(models.TextChoices):
        FAMILY = "family"
        HOBBY = "hobby"
        HEALTH = "health"
        ROUTINE = "routine"
        OTHER = "other"

    class LoopType(models.TextChoices):
        MEDICATION = "medication"
        APPOINTMENT = "appointment"
        REMINDER = "reminder"

    class Priority(models.TextChoices):
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"

    class Status(models.TextChoices):
        ACTIVE = "active"
        SUPERSEDED = "superseded"
        ARCHIVED = "archived"

    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"

    class Source(models.TextChoices):
        CONVERSATION = "conversation"
        API = "api", "API"
        IMPORT = "import"
        OPERATOR = "operator"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memos", db_index=False)
    external_id = models.CharField("id", max_length=255, default=new_id)
    text = models.TextField()
    topics = ArrayField(models.CharField(max_length=200), default=list, blank=True)
    kind = models.CharField(max_length=16, choices=Kind)
    fact_type = models.CharField(max_length=16, choices=FactType, blank=True)
    importance = models.FloatField(default=0.5)
    confidence = models.FloatField(default=0.7)
    person = models.ForeignKey(
        Person, models.CASCADE, null=True, blank=True, related_name="memos", verbose_name="subject"
    )
    audience = models.ForeignKey(Audience, models.RESTRICT, related_name="memos")
    source_audience = models.ForeignKey(
        Audience,
        models.RESTRICT,
        related_name="+",
        help_text="Who may see its sources and history. Sharing widens only `audience`.",
    )
    scope = scope_field()
    metadata = models.JSONField(default=dict, blank=True)
    source = models.CharField(max_length=16, choices=Source, default=Source.CONVERSATION)
    attribute_keys = ArrayField(models.TextField(), default=list, editable=False)

    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE)
    held_from = models.DateTimeField(default=timezone.now)
    held_until = models.DateTimeField(null=True, blank=True)
    superseded_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="predecessors"
    )
    retired_at = models.DateTimeField(
        null=True, blank=True, help_text="When it was archived on request, not by fading."
    )
    pinned = models.BooleanField(default=False)
    edited_by_operator = models.BooleanField(default=False)
    verbatim = models.BooleanField(
        default=False, help_text="Its words may not stand alone, so what it replaced is shown too."
    )

    state = models.CharField(max_length=16, choices=State, blank=True)
    loop_type = models.CharField(max_length=16, choices=LoopType, blank=True)
    priority = models.CharField(max_length=16, choices=Priority, blank=True)
    due_at = models.DateTimeField(
        null=True, blank=True, help_text="With `repeat`, the start of the series."
    )
    repeat = models.CharField(max_length=255, blank=True, help_text="An iCalendar RRULE.")
    expires_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    closed_by = models.ForeignKey(
        Message, models.SET_NULL, null=True, blank=True, related_name="closed_memos"
    )

    reinforcement_count = models.PositiveIntegerField(default=1)
    last_reinforced_at = models.DateTimeField(default=timezone.now)
    refreshed_at = models.DateTimeField(
        null=True, blank=True, help_text="When it was last marked helpful or restored."
    )
    decay_rate = models.FloatField(default=0, help_text="A month.")
    support = models.FloatField(
        default=1, help_text="Its reinforcements' weights, decayed up to the last of them."
    )
    strength = models.FloatField(default=0, help_text="A sortable copy, kept by the decay job.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = MemoQuerySet.as_manager()
    #: Set on the copies that `loops.timing.as_of` makes.
    shown_at: datetime | None = None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "external_id"], name="memo_id_is_unique"),
            models.CheckConstraint(
                condition=Q(confidence__range=(0, 1), importance__range=(0, 1)),
                name="memo_scores_in_range",
            ),
            models.CheckConstraint(
                condition=Q(status="superseded", held_until__isnull=False)
                | (~Q(status="superseded") & Q(held_until=None, superseded_by=None)),
                name="only_superseded_memos_end",
            ),
        ]
        indexes = [
            GinIndex(fields=["attribute_keys"], name="memo_attribute_keys"),
            models.Index(fields=["workspace", "strength"], name="memo_strength"),
            models.Index(
                fields=["expires_at"],
                condition=Q(status="active", expires_at__isnull=False),
                name="memo_expiries",
            ),
            models.Index(
                fields=["due_at"],
                condition=Q(status="active", state="active"),
                name="memo_due_times",
            ),
        ]

    def __str__(self) -> str:
        # The admin's log stores this, and must not keep anyone's words.
        return f"Memo {self.pk}"

    @property
    def standing(self) -> Standing:
        return Standing(
            confidence=self.confidence,
            rate=self.decay_rate,
            support=self.support,
            last_reinforced_at=self.last_reinforced_at,
            idle_since=max(
                filter(None, [self.last_reinforced_at, self.refreshed_at, self.closed_at])
            ),
        )

    def strength_at(self, time: datetime) -> Strength:
        return strength_of(self.standing, time)

    @property
    def ended_at(self) -> datetime | None:
        """When it stopped being true. One that has only faded still is."""
        return min(filter(None, [self.held_until, self.retired_at]), default=None)

    @property
    def can_be_archived(self) -> bool:
        return self.decay_rate > 0 and self.kind != Memo.Kind.GRATITUDE

    @property
    def is_protected(self) -> bool:
        """Conversation never rewrites or replaces what a person deliberately fixed."""
        return self.pinned or self.edited_by_operator

    @property
    def zone(self) -> tzinfo:
        return self.person.zone if self.person else UTC

    @property
    def is_shared(self) -> bool:
        return self.audience_id != self.source_audience_id
