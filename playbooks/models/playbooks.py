from collections.abc import Iterable

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from conversations.models import Person
from playbooks.bullets import Bullet

BULLETS = TypeAdapter(tuple[Bullet, ...])


def dump(bullets: Iterable[Bullet]) -> list[dict]:
    return BULLETS.dump_python(tuple(bullets), mode="json", exclude_defaults=True)


class StoredPlaybook(models.Model):
    """A person's live bullets, and what the nightly run remembers. Every write locks this row."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="playbook")
    version = models.PositiveIntegerField(default=0)
    bullet_data = models.JSONField(default=list, editable=False)
    hunch_data = models.JSONField(default=list, editable=False)
    settled = models.JSONField(default=list, editable=False)
    probing_after = models.BigIntegerField(
        null=True, editable=False, help_text="The turns that follow this trace get probes."
    )
    evidence_after = models.BigIntegerField(
        default=0, editable=False, help_text="Traces up to this one were overruled by hand."
    )
    moods_after = models.BigIntegerField(
        default=0, editable=False, help_text="Messages up to this one are in the mood snapshots."
    )
    cited_memos = ArrayField(
        models.BigIntegerField(),
        default=list,
        editable=False,
        help_text="Memos that a bullet of any version names, or took a topic from.",
    )
    night_ran_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "playbook"
        indexes = [GinIndex(fields=["cited_memos"], name="playbook_cited_memos", fastupdate=False)]

    def __str__(self) -> str:
        return f"Playbook {self.pk}"

    @property
    def bullets(self) -> tuple[Bullet, ...]:
        return BULLETS.validate_python(self.bullet_data)

    @property
    def hunches(self) -> tuple[Bullet, ...]:
        return BULLETS.validate_python(self.hunch_data)


class PlaybookVersion(models.Model):
    class Cause(models.TextChoices):
        CYCLE = "cycle"
        EDIT = "edit"
        ROLLBACK = "rollback"

    playbook = models.ForeignKey(
        StoredPlaybook, models.CASCADE, related_name="versions", db_index=False
    )
    number = models.PositiveIntegerField()
    cause = models.CharField(max_length=16, choices=Cause)
    operator = models.CharField(max_length=150, blank=True)
    bullet_data = models.JSONField(default=list, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["playbook", "number"], name="version_is_unique")
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def bullets(self) -> tuple[Bullet, ...]:
        return BULLETS.validate_python(self.bullet_data)
