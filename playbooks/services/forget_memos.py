"""A playbook takes two things from memos, ids and topics, and keeps neither past their memo."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from django.db import transaction

from conversations.audiences import Readers
from memory.models import Memo
from playbooks.bullets import Bullet
from playbooks.models import StoredPlaybook
from playbooks.models.playbooks import dump


@transaction.atomic(savepoint=False)
def forget_memos(*, ids: Iterable[int]) -> None:
    """Call once these memos have been deleted, reworded or unshared."""
    citing = StoredPlaybook.objects.filter(cited_memos__overlap=list(ids))
    for stored in citing.select_for_update().order_by("pk"):
        scrub(stored)


def scrub(stored: StoredPlaybook) -> None:
    """Rewrites past versions too, so that no rollback or diff can bring a word back."""
    versions = list(stored.versions.all())
    bullets = [*stored.bullets, *stored.hunches, *(b for v in versions for b in v.bullets)]
    ids, witnesses = _still_there(stored, bullets)
    for version in versions:
        if (kept := _kept(version.bullets, ids, witnesses)) != version.bullet_data:
            stored.versions.filter(pk=version.pk).update(bullet_data=kept)
    stored.bullet_data = _kept(stored.bullets, ids, witnesses)
    stored.hunch_data = _kept(stored.hunches, ids, witnesses)
    stored.cited_memos = sorted({*ids, *witnesses.values()})
    stored.save(update_fields=["bullet_data", "hunch_data", "cited_memos"])


def _still_there(
    stored: StoredPlaybook, bullets: Sequence[Bullet]
) -> tuple[set[int], dict[str, int]]:
    """The named memos that the person can still see, and for each learned topic one that has it."""
    ids = {id_ for bullet in bullets if bullet.memos for id_ in bullet.memos.ids}
    topics = {topic for b in bullets if b.learned and b.memos for topic in b.memos.topics}
    if not ids and not topics:
        return set(), {}
    person = stored.person
    memos = Memo.objects.visible_to(Readers.of(person.workspace, [person]))
    rows = (memos if topics else memos.filter(pk__in=ids)).values_list("pk", "topics")
    witnesses = {word.lower(): pk for pk, words in rows for word in words if word.lower() in topics}
    return ids & {pk for pk, _ in rows}, witnesses


def _kept(bullets: Iterable[Bullet], ids: Collection[int], topics: Collection[str]) -> list[dict]:
    return dump(filter(None, (_without_the_gone(bullet, ids, topics) for bullet in bullets)))


def _without_the_gone(
    bullet: Bullet, ids: Collection[int], topics: Collection[str]
) -> Bullet | None:
    if not (memos := bullet.memos):
        return bullet
    left = replace(
        memos,
        ids=tuple(id_ for id_ in memos.ids if id_ in ids),
        topics=tuple(topic for topic in memos.topics if topic in topics or not bullet.learned),
    )
    # An emptied field would select every memo.
    emptied = (memos.ids and not left.ids) or (memos.topics and not left.topics)
    return None if emptied else replace(bullet, memos=left)
