"""Changes made by hand. The cycle leaves written bullets alone, and does not undo an edit."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Max

from conversations.models import Person
from core.errors import Clash, NotFound
from playbooks.bullets import Bullet
from playbooks.learning.curate import new_id
from playbooks.models import PlaybookVersion, StoredPlaybook
from playbooks.selectors import bullets_at
from playbooks.services.storing import lock_playbook, save_bullets


@transaction.atomic
def add_bullet(*, person: Person, bullet: Bullet, operator: str = "") -> tuple[Bullet, bool]:
    """The stored bullet, and whether it is new. Writing one twice adds it once."""
    stored = lock_playbook(person)
    if same := next((other for other in stored.bullets if other.rule == bullet.rule), None):
        return replace_bullet(person=person, id=same.id, bullet=bullet, operator=operator), False
    if len(stored.bullets) >= (cap := person.workspace.policy.playbooks.max_bullets):
        raise Clash(None, f"A playbook holds at most {cap} bullets. Remove one first.")
    bullet = replace(bullet, id=new_id(), learned=False)
    save_bullets(stored, [*stored.bullets, bullet], PlaybookVersion.Cause.EDIT, operator)
    return bullet, True


@transaction.atomic
def replace_bullet(*, person: Person, id: str, bullet: Bullet, operator: str = "") -> Bullet:
    stored = lock_playbook(person)
    old = _find(stored, id)
    if twin := next((b for b in stored.bullets if b.rule == bullet.rule and b.id != id), None):
        raise Clash(None, f"Bullet {twin.id!r} already does this.")
    new = replace(bullet, id=id, learned=False)
    if new.rule == old.rule:
        new = replace(new, helpful=old.helpful, harmful=old.harmful)
    elif old.learned:
        _overrule_past_traces(stored)
    bullets = [new if other.id == id else other for other in stored.bullets]
    save_bullets(stored, bullets, PlaybookVersion.Cause.EDIT, operator)
    return new


@transaction.atomic
def remove_bullet(*, person: Person, id: str, operator: str = "") -> None:
    stored = lock_playbook(person)
    if _find(stored, id).learned:
        _overrule_past_traces(stored)
    bullets = [bullet for bullet in stored.bullets if bullet.id != id]
    save_bullets(stored, bullets, PlaybookVersion.Cause.EDIT, operator)


@transaction.atomic
def roll_back(*, person: Person, version: int, operator: str = "") -> None:
    """Makes a new version with an earlier one's bullets, so a rollback can be rolled back too."""
    stored = lock_playbook(person)
    live = {(bullet.id, bullet.rule): bullet for bullet in stored.bullets}
    bullets = [
        replace(live.get((old.id, old.rule), old), mistake=old.mistake)
        for old in bullets_at(person, version)
    ]
    if set(bullets) != set(stored.bullets):
        _overrule_past_traces(stored)
        save_bullets(stored, bullets, PlaybookVersion.Cause.ROLLBACK, operator)


def _find(stored: StoredPlaybook, id: str) -> Bullet:
    if bullet := next((bullet for bullet in stored.bullets if bullet.id == id), None):
        return bullet
    raise NotFound("bullet", f"This playbook has no bullet {id!r}.")


def _overrule_past_traces(stored: StoredPlaybook) -> None:
    """Or the next night would learn the same thing from them again."""
    stored.evidence_after = stored.person.traces.aggregate(last=Max("pk", default=0))["last"]
    stored.hunch_data = []
