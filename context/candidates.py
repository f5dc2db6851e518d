"""Everything that a turn considered, and what became of it."""

from dataclasses import dataclass
from enum import StrEnum

from conversations.models import Message
from memory.models import Memo
from memory.search import Hit


class Slot(StrEnum):
    """Where a candidate would go."""

    INSTRUCTION = "instruction"
    OPEN_LOOP = "open_loop"
    MEMO = "memo"
    THIS_SESSION = "this_session"
    OTHER_SESSION = "other_session"
    REFLECTION = "reflection"


class Reason(StrEnum):
    STANDING = "standing"
    DUE = "due"
    RELEVANT = "relevant"
    RECENT = "recent"
    FAVOURED = "favoured"
    PLANNED = "planned"
    PROBE = "probe"

    IRRELEVANT = "irrelevant"
    AVOIDED_TOPIC = "avoided_topic"
    PAINFUL = "painful"
    LOW_TRUST = "low_trust"
    PLAYBOOK = "playbook"
    NOT_PICKED = "not_picked"
    OVER_LIMIT = "over_limit"
    IN_HISTORY = "in_history"
    BUDGET = "budget"


@dataclass(eq=False)
class Candidate:
    item: Memo | Message
    slot: Slot
    relevance: float = 0.0
    hit: Hit | None = None
    score: float = 0.0
    reason: Reason = Reason.IRRELEVANT
    kept: bool = False

    @property
    def memo(self) -> Memo:
        assert isinstance(self.item, Memo)
        return self.item

    @property
    def message(self) -> Message:
        assert isinstance(self.item, Message)
        return self.item

    @property
    def text(self) -> str:
        """Of a long message, the part that matched."""
        excerpt = self.hit.excerpt if self.hit and not self.is_memo else None
        return excerpt or self.item.text

    @property
    def is_memo(self) -> bool:
        return isinstance(self.item, Memo)

    @property
    def is_standing(self) -> bool:
        return self.reason == Reason.STANDING

    @property
    def is_spare(self) -> bool:
        """Allowed, though nothing calls for it."""
        return self.reason == Reason.IRRELEVANT

    def keep(self, reason: Reason) -> None:
        self.kept, self.reason = True, reason

    def drop(self, reason: Reason) -> None:
        self.kept, self.reason = False, reason


def slot_of(memo: Memo) -> Slot:
    if memo.kind in (Memo.Kind.INSTRUCTION, Memo.Kind.BOUNDARY):
        return Slot.INSTRUCTION
    is_open = memo.kind == Memo.Kind.OPEN_LOOP and memo.state != Memo.State.DONE
    return Slot.OPEN_LOOP if is_open else Slot.MEMO
