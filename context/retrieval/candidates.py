"""Everything that a turn considered, and what became of it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from django.db import models

from context.retrieval.change import EndedStatement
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


class Essential(StrEnum):
    ALLERGY = "allergy"
    MEDICINE = "medicine"
    CONDITION = "condition"
    DEATH = "death"
    NAME = "name"

    @property
    def is_vital(self) -> bool:
        """A reply that ignores it could do harm, so it passes every veto."""
        return self in (Essential.ALLERGY, Essential.MEDICINE)


@dataclass(frozen=True)
class LaterWords:
    """What a later link leads to. `text` is empty if this turn may not quote it."""

    pk: int
    person: str
    session: str | None
    message: str
    text: str
    at: datetime


class Reason(models.TextChoices):
    STANDING = "standing", "Goes in at every turn"
    ESSENTIAL = "essential", "Is one of the person's essentials"
    DUE = "due", "Is due soon"
    RELEVANT = "relevant", "Matches the message"
    NEAREST = "nearest", "Is among the nearest to the message"
    EXCHANGE = "exchange", "Is the question or the answer of a recalled message"
    LAST_TIME = "last_time", "Was said last time"
    OVERVIEW = "overview", "Is in the overview that they asked for"
    RECENT = "recent", "Is recent, and there is no message to match"
    FAVOURED = "favoured", "Suits the question, the mode, the emotion or the playbook"
    PLANNED = "planned", "Is called for by a reference or the plan"
    PROBE = "probe", "Is shown on trial, for the playbook to learn from"

    IRRELEVANT = "irrelevant", "Is not relevant enough"
    AVOIDED_TOPIC = "avoided_topic", "Touches a topic to avoid"
    PAINFUL = "painful", "Is painful, and the person is sad"
    LOW_TRUST = "low_trust", "Is personal, and trust is low"
    PLAYBOOK = "playbook", "Is excluded by the playbook"
    NOT_PICKED = "not_picked", "Was not picked by the LLM"
    OVER_LIMIT = "over_limit", "Ranks below the limit"
    IN_HISTORY = "in_history", "Is in the prompt already"
    BUDGET = "budget", "Does not fit the budget"


VETOES = (Reason.AVOIDED_TOPIC, Reason.PAINFUL, Reason.LOW_TRUST, Reason.PLAYBOOK)


@dataclass(eq=False)
class Candidate:
    """Retrieval makes it, and only curation/curate.py changes it."""

    item: Memo | Message
    slot: Slot
    relevance: float = 0.0
    hit: Hit | None = None
    score: float = 0.0
    reason: Reason = Reason.IRRELEVANT
    kept: bool = False
    essential: Essential | None = None
    matched: bool = False
    """Search ranked it for its own sake, and not only as another's neighbour."""
    question: "Candidate | None" = None
    """The message without which this one would mislead."""
    changes: list[EndedStatement] = field(default_factory=list)
    later: list[LaterWords] = field(default_factory=list)
    replaces: str = ""

    @property
    def match(self) -> float:
        """Search's score."""
        return self.hit.score if self.hit else 0.0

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
    def is_vital(self) -> bool:
        return self.essential is not None and self.essential.is_vital

    @property
    def is_spare(self) -> bool:
        """Allowed, though nothing calls for it."""
        return self.reason == Reason.IRRELEVANT

    def keep(self, reason: Reason) -> None:
        self.kept, self.reason = True, reason

    def drop(self, reason: Reason) -> None:
        self.kept, self.reason = False, reason


def slot_of(memo: Memo) -> Slot:
    is_open = memo.kind == Memo.Kind.OPEN_LOOP and memo.state != Memo.State.DONE
    return Slot.OPEN_LOOP if is_open else Slot.MEMO
