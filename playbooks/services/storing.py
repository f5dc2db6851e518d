"""Every change to a playbook takes its lock here and is saved here."""

from collections.abc import Sequence

from conversations.models import Person
from playbooks.bullets import Bullet
from playbooks.learning.curate import Delta, diff
from playbooks.models import PlaybookVersion, StoredPlaybook
from playbooks.models.playbooks import dump
from playbooks.services.forget_memos import scrub

VERSIONS_KEPT = 100


def lock_playbook(person: Person) -> StoredPlaybook:
    return StoredPlaybook.objects.select_for_update().get_or_create(person=person)[0]


def save_bullets(
    stored: StoredPlaybook,
    bullets: Sequence[Bullet],
    cause: PlaybookVersion.Cause,
    operator: str = "",
) -> list[Delta]:
    """A new version is made only if some bullet now does or says something else."""
    changes = diff(stored.bullets, bullets)
    stored.bullet_data = dump(bullets)
    if changes:
        stored.version += 1
        stored.versions.create(
            number=stored.version, cause=cause, operator=operator, bullet_data=stored.bullet_data
        )
        stored.versions.filter(number__lte=stored.version - VERSIONS_KEPT).delete()
    stored.save()
    scrub(stored)
    return changes
