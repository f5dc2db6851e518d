"""Save an export's records, and have everything that it leaves out made again."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any
from zoneinfo import ZoneInfo

from django.apps import apps
from django.db.models import OuterRef, Subquery

from conversations.models import HealthReading, Message, MessageTombstone, MoodSnapshot, Person
from conversations.signals import messages_stored
from core.jobs import Priority
from memory.jobs import link_echoes, recapture_messages
from memory.models import Capture, Memo, MemoReceipt, Recapture, Reinforcement
from memory.repair import repair_memos
from memory.search.jobs import embed_memos
from memory.signals import memos_changed
from operations.exporting.tables import RECAPTURE, Table
from operations.importing.restoring.document import Record
from operations.importing.restoring.rows import Rows
from operations.jobs import embed_anchors
from playbooks.bullets import Bullet
from playbooks.models import PlaybookVersion, StoredPlaybook
from playbooks.models.playbooks import dump

MAY_BE_HERE = (HealthReading, MoodSnapshot, MemoReceipt, MessageTombstone)
NO_MEMO = 0
BATCH = 200


@dataclass
class Saver:
    rows: Rows
    playbooks: set[int] = field(default_factory=set)

    def save(self, table: Table, records: list[Record]) -> None:
        built = [self.rows.build(table, record) for record in records]
        if table.model is Person:
            for person in built:
                self._fill_profile(person, table.fields)
            return
        if table.model in (StoredPlaybook, PlaybookVersion):
            built = [row for row in built if self._adopt(row)]
        table.model._default_manager.bulk_create(built, ignore_conflicts=table.model in MAY_BE_HERE)
        for many in table.model._meta.many_to_many:
            if many.name in table.fields:
                self.rows.links(table, records, many.name)
        if table.model is Message:
            done = (row for row, r in zip(built, records, strict=True) if r.get("captured"))
            Capture.objects.bulk_create(Capture(message=row) for row in done)
            for row, record in zip(built, records, strict=True):
                if waiting := record.get("recapture"):
                    Recapture.objects.create(message=row, **{n: waiting[n] for n in RECAPTURE})
                    recapture_messages.enqueue(row.workspace_id, [row.pk], priority=Priority.BULK)

    def rebuild(self) -> None:
        workspace, keys = self.rows.workspace, self.rows.keys
        # Earlier exports knew a thread only by its root.
        threads = workspace.sessions.filter(is_thread=False, branched_from__isnull=False)
        roots = Message.objects.filter(pk=OuterRef("branched_from"))
        threads.update(is_thread=True, parent=Subquery(roots.values("session")))
        for ids in keys.batches(Memo, BATCH):
            repair_memos(apps, pk__in=ids)
        for ids in keys.batches(Message, BATCH):
            rows = Message.objects.filter(pk__in=ids).select_related("session", "person")
            messages_stored.send(
                Message, workspace=workspace, messages=list(rows), priority=Priority.BULK
            )
        for ids in keys.batches(Memo, BATCH):
            memos = Memo.objects.filter(pk__in=ids).select_related("person")
            Reinforcement.objects.bulk_create(map(_own_anchor, memos.filter(reinforcements=None)))
            memos_changed.send(Memo, workspace=workspace, memos=list(memos))
            embed_memos.enqueue(workspace.pk, ids, priority=Priority.BULK)
            outdated = Reinforcement.objects.filter(memo__in=ids).outdated()
            link_echoes.enqueue(
                workspace.pk, outdated.values_list("memo", flat=True), priority=Priority.BULK
            )
            anchors = Reinforcement.objects.filter(memo__in=ids).values_list("pk", flat=True)
            embed_anchors.enqueue(workspace.pk, anchors, priority=Priority.BULK)

    def _fill_profile(self, exported: Person, fields: list[str]) -> None:
        """What has been set in this workspace stays."""
        ZoneInfo(exported.time_zone)  # An unknown zone fails here, not in a later request.
        here, unset = self.rows.person(exported.external_id), Person()
        changes = {n: getattr(exported, n) for n in fields if getattr(here, n) == getattr(unset, n)}
        changes["created_at"] = min(exported.created_at or here.created_at, here.created_at)
        Person.objects.filter(pk=here.pk).update(**changes)

    def _adopt(self, row: Any) -> bool:
        """False for a person who has a playbook here, which stays."""
        if isinstance(row, StoredPlaybook):
            here = StoredPlaybook.objects.filter(person=row.person_id)
            if here.filter(version__gt=0).exists():
                return False
            here.delete()
            self.playbooks.add(row.pk)
            row.hunch_data = dump(map(self._rekeyed, row.hunches))
            row.cited_memos = self._memos(row.cited_memos)
            row.moods_after = self.rows.keys.up_to(Message, row.moods_after)
        elif row.playbook_id not in self.playbooks:
            return False
        row.bullet_data = dump(map(self._rekeyed, row.bullets))
        return True

    def _rekeyed(self, bullet: Bullet) -> Bullet:
        if bullet.memos is None:
            return bullet
        return replace(
            bullet, memos=replace(bullet.memos, ids=tuple(self._memos(bullet.memos.ids)))
        )

    def _memos(self, olds: Iterable[int]) -> list[int]:
        """One that is missing still counts, since a bullet that names no memo selects them all."""
        return [self.rows.keys.new(Memo, old) or NO_MEMO for old in olds]


def _own_anchor(memo: Memo) -> Reinforcement:
    """A memo that was only shared with the person comes without sources, and needs one."""
    return Reinforcement(
        memo=memo,
        statement=memo.text,
        person=memo.person,
        type=Reinforcement.Type.ORIGINAL,
        said_at=memo.last_reinforced_at,
        shapes_text=True,
        topics=memo.topics,
    )
