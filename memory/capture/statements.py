"""What capture is given, and what it gives back."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class EarlierTurn:
    """A message before an utterance. `speaker` is set only when it is another person's."""

    role: str
    text: str
    speaker: str = ""

    @property
    def is_own(self) -> bool:
        return self.role == "user" and not self.speaker


@dataclass(frozen=True)
class Utterance:
    """One message from a person. `at` is in their time zone, which decides what "today" is."""

    text: str
    at: datetime
    speaker: str = ""
    session_kind: str = "chat"
    earlier: tuple[EarlierTurn, ...] = ()
    """Oldest first."""
    reactions: int = 0

    @property
    def previous(self) -> EarlierTurn | None:
        return self.earlier[-1] if self.earlier else None


@dataclass(frozen=True)
class Statement:
    """Something worth keeping, worded to be read alone."""

    text: str
    kind: str
    fact_type: str = ""
    importance: float = 0.5
    confidence: float = 0.7
    topics: tuple[str, ...] = ()
    due_at: datetime | None = None
    repeat: str = ""
    priority: str = ""
    loop_type: str = ""
    uses_turns: frozenset[int] = frozenset()
    """The earlier turns that it takes words from, counted back: -1 is the previous one."""
    llm_written: bool = False
