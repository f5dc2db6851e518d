from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from conversations.models import Audience, Message, Person
from core.errors import Clash
from core.models import Workspace
from memory.capture import Statement
from memory.models import Memo, MemoReceipt


@dataclass(frozen=True)
class Receipt:
    key: str
    fingerprint: str

    def redeem(self, workspace: Workspace) -> "Decision | None":
        """The answer to a retry, or None if this write is new."""
        row = MemoReceipt.objects.filter(workspace=workspace, key=self.key).first()
        if row is None:
            return None
        if row.fingerprint != self.fingerprint:
            raise Clash("id", "A memo was written with this id and other content.")
        reason = "It was already written." if row.memo else "Its memo was deleted."
        return Decision(MemoAction.SKIP, row.memo, reason)


@dataclass(frozen=True)
class Said:
    """A statement, with who made it, to whom and when."""

    workspace: Workspace
    statement: Statement
    person: Person | None
    audience: Audience
    at: datetime
    message: Message | None = None
    leans_on: tuple[Message, ...] = ()
    in_thread: bool = False
    receipt: Receipt | None = None
    operator: str = ""
    memo_fields: dict[str, Any] = field(default_factory=dict)

    @property
    def scope(self) -> str:
        return self.message.scope if self.message else self.memo_fields.get("scope", "")


class MemoAction(StrEnum):
    CREATE_NEW = "create_new"
    REINFORCE = "reinforce"
    SUPERSEDE = "supersede"
    SKIP = "skip"


@dataclass(frozen=True)
class Decision:
    action: MemoAction
    memo: Memo | None
    reasoning: str
    target: Memo | None = None
    confidence: float = 1.0
    llm_verified: bool = False
    degraded: tuple[str, ...] = ()
