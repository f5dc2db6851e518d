from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from context.curation.curate import Curated
from context.curation.surfacing import Surfacing
from context.prompt.background import Background
from context.prompt.compose import Prompt
from context.prompt.lines import render
from context.retrieval.candidates import VETOES, Candidate, Reason
from context.retrieval.references import Reference
from context.turn.intent import Intent
from context.turn.turn import Turn
from memory.models import Memo
from memory.search import Hit

# What was merely not relevant, or is in the prompt as history, has not been left out.
COUNTED = (*VETOES, Reason.NOT_PICKED, Reason.OVER_LIMIT, Reason.BUDGET)


@dataclass(frozen=True)
class Context:
    """One turn's prompt, and the same facts as fields. They hold only what the prompt holds."""

    turn: Turn
    intent: Intent
    references: list[Reference]
    surfacing: Surfacing
    candidates: list[Candidate]
    unfetched: int
    in_time_order: bool
    shown: Curated
    background: Background
    guidance: list[str]
    playbook_version: int | None
    applied: list[str]
    prompt: Prompt
    sections_dropped: list[str]
    degraded: list[str]
    id: str | None = None

    @property
    def messages(self) -> list[dict[str, str]]:
        return self.prompt.messages

    @property
    def block(self) -> str:
        return self.prompt.block

    @property
    def tokens(self) -> int:
        return self.prompt.tokens

    @property
    def instructions(self) -> list[Memo]:
        return [candidate.memo for candidate in self.shown.instructions]

    @property
    def essentials(self) -> list[Memo]:
        return [candidate.memo for candidate in self.shown.essentials]

    @property
    def open_loops(self) -> list[Memo]:
        return [candidate.memo for candidate in self.shown.open_loops]

    @property
    def memos(self) -> list[Memo]:
        return [candidate.memo for candidate in self.shown.memos]

    @property
    def recalled(self) -> list[Hit]:
        shown = self.shown.recalled
        if self.in_time_order:
            shown = sorted(shown, key=lambda candidate: (candidate.message.at, candidate.item.pk))
        return [candidate.hit for candidate in shown if candidate.hit]

    @cached_property
    def briefs(self) -> dict[str, str]:
        return {name: render(f"{name}_brief", context=self) for name in ("planner", "coach")}

    @property
    def summarised(self) -> int:
        """Messages that the prompt holds only by way of the summary."""
        if self.background.summary is None:
            return 0
        history = self.turn.history
        return history.summarised - len(history.also_summarised & set(self.prompt.verbatim))

    @property
    def dropped(self) -> dict[str, object]:
        history, verbatim = self.turn.history, len(self.prompt.verbatim)
        left_out = [candidate for candidate in self.candidates if candidate.reason in COUNTED]
        reasons = Counter(candidate.reason.value for candidate in left_out)
        return {
            "messages": history.total - verbatim - self.summarised,
            "recent_messages": max(0, len(history.recent) - verbatim),
            "memos": sum(candidate.is_memo for candidate in left_out) + self.unfetched,
            "recalled": sum(not candidate.is_memo for candidate in left_out),
            "reasons": dict(reasons + Counter({Reason.OVER_LIMIT.value: self.unfetched})),
            "sections": self.sections_dropped,
        }
