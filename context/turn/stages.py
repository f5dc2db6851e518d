"""What each stage of a guided conversation allows."""

from dataclasses import dataclass
from enum import StrEnum

OPENING_TURNS = 3


class Style(StrEnum):
    SILENT = "silent"
    TENTATIVE = "tentative"
    EXPLICIT = "explicit"


@dataclass(frozen=True)
class StageRules:
    focus_turns: int
    min_relevance: float
    other_messages: int
    style: Style
    other_messages_on_reference: int = 0

    def messages_from_other_sessions(self, *, turn: int, explicit_reference: bool) -> int:
        if explicit_reference and turn > OPENING_TURNS:
            return max(self.other_messages, self.other_messages_on_reference)
        return self.other_messages


_LISTENING = StageRules(6, 0.65, 0, Style.SILENT, other_messages_on_reference=3)

STAGES: dict[int | None, StageRules] = {
    0: _LISTENING,
    1: _LISTENING,
    2: StageRules(4, 0.55, 5, Style.TENTATIVE),
    3: StageRules(4, 0.50, 10, Style.EXPLICIT),
    4: StageRules(8, 0.50, 10, Style.EXPLICIT),
    None: StageRules(10, 0.50, 10, Style.EXPLICIT),
}
