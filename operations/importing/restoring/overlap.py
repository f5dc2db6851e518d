"""Two histories of one memo cannot be merged, so an export goes only where none of it is."""

from dataclasses import dataclass

from conversations.models import Message, MessageTombstone, Session
from core.errors import Clash
from core.models import Workspace
from core.text import digest
from memory.models import Memo, MemoReceipt
from operations.exporting.tables import Table
from operations.importing.restoring.document import Record


@dataclass
class Overlap:
    workspace: Workspace
    here: int = 0
    absent: int = 0
    example: str = ""

    def count(self, table: Table, records: list[Record]) -> None:
        if table.model not in (Session, Message, Memo):
            return
        found = self._messages(records) if table.model is Message else self._named(table, records)
        self.here += len(found)
        self.absent += len(records) - len(found)
        if found and not self.example:
            self.example = f"{table.model._meta.verbose_name} {found[0]!r}"

    def check(self) -> None:
        if self.here and self.absent:
            raise Clash(
                None,
                f"The workspace holds, or has deleted, part of this export ({self.example}). "
                "Import it into another workspace.",
            )

    def _named(self, table: Table, records: list[Record]) -> list[str]:
        ids = [record["id"] for record in records]
        rows = table.model._default_manager.filter(workspace=self.workspace, external_id__in=ids)
        taken = set(rows.values_list("external_id", flat=True))
        receipts = MemoReceipt.objects.filter(workspace=self.workspace, key__in=map(digest, ids))
        written = set(receipts.values_list("key", flat=True)) if table.model is Memo else ()
        return [id for id in ids if id in taken or digest(id) in written]

    def _messages(self, records: list[Record]) -> list[str]:
        ids = {
            MessageTombstone.key_for(r["session"], r["person"], r["id"]): r["id"] for r in records
        }
        rows = self.workspace.messages.filter(external_id__in=set(ids.values()))
        names = rows.values_list("session__external_id", "person__external_id", "external_id")
        tombstones = MessageTombstone.objects.filter(workspace=self.workspace, key__in=ids)
        taken = {
            key for name in names.iterator() if (key := MessageTombstone.key_for(*name)) in ids
        }
        return [ids[key] for key in taken.union(tombstones.values_list("key", flat=True))]
