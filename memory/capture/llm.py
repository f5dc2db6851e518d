"""The LLM engine: one call for a message, and nothing kept that the message does not bear out."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from core.fallbacks import count_fallback
from core.language import is_english
from core.llm import ask
from core.models import Workspace
from core.text import storable
from memory.capture import prose
from memory.capture.dates import due_time, schedule_of, with_dates
from memory.capture.grounding import is_said_in, shares_a_word, turns_used
from memory.capture.statements import Statement, Turn, Utterance

MAX_CHARACTERS = 12_000
MAX_EARLIER = 1_000
MAX_TOPICS = 5
HIGHEST_CONFIDENCE = 0.9
MADE_UP = "The message did not bear out any of the LLM's statements."

Share = Annotated[float, Field(ge=0, le=1)]


class Extracted(BaseModel):
    evidence: str = Field(min_length=1, description="The message's own words, copied exactly.")
    text: str = Field(min_length=1, max_length=1_000)
    kind: Literal[
        "note", "fact", "goal", "gratitude", "event", "open_loop",
        "agreement", "experiment", "need", "boundary", "instruction",
    ]  # fmt: skip
    fact_type: Literal["family", "hobby", "health", "routine", "other"] | None = None
    importance: Share = 0.5
    confidence: Share = 0.7
    topics: list[str] = []
    due_at: datetime | None = None
    priority: Literal["low", "medium", "high"] | None = None
    loop_type: Literal["medication", "appointment", "reminder"] | None = None
    uses_previous: bool = False
    _uses_turns: frozenset[int] = frozenset()

    def ground(self, message: str, earlier: list[str]) -> bool:
        """Find the turns that it leans on by its words: erasure cannot rest on the model's say."""
        may_lean = self.uses_previous or shares_a_word(self.text, self.evidence)
        used = turns_used(self.text, self.evidence, message, earlier if may_lean else [])
        if used is None:
            return False
        self._uses_turns = used | {-1} if earlier and self.uses_previous else used
        return True


class Extraction(BaseModel):
    statements: list[Extracted] = Field(max_length=30)


def extract(
    workspace: Workspace, utterance: Utterance, kept: Sequence[Statement] = ()
) -> list[Statement]:
    """What the message says beyond the statements that are `kept` already."""
    message = prose.without_code(utterance.text, in_channel=utterance.session_kind == "channel")
    if not any(character.isalpha() for character in message):
        return []
    message, turns = _shortened(message), [turn.text[-MAX_EARLIER:] for turn in utterance.earlier]
    variables = {
        "message": message,
        "speaker": utterance.speaker,
        "session_kind": utterance.session_kind,
        "reactions": utterance.reactions,
        "said_at": f"{utterance.at:%A} {utterance.at.isoformat(timespec='minutes')}",
        "kept": [statement.text for statement in kept],
        "earlier": [
            {"author": _author(turn, utterance), "text": text}
            for turn, text in zip(utterance.earlier, turns, strict=True)
        ],
    }
    answer = ask(workspace, "prompts/capture.txt", variables, Extraction)
    grounded = [found for found in answer.statements if found.ground(message, turns)]
    if answer.statements and not grounded:
        count_fallback(workspace, step="capture", cause=MADE_UP)
    known = " ".join(statement.text for statement in kept)
    statements = (_statement(f, utterance) for f in grounded if not is_said_in(f.text, known))
    return list({statement.text.casefold(): statement for statement in statements}.values())


def _author(turn: Turn, utterance: Utterance) -> str:
    return (utterance.speaker or "the speaker") if turn.is_own else turn.speaker or turn.role


def _shortened(message: str) -> str:
    half = MAX_CHARACTERS // 2
    return message if len(message) <= MAX_CHARACTERS else f"{message[:half]}\n…\n{message[-half:]}"


def _statement(found: Extracted, utterance: Utterance) -> Statement:
    text, at = storable(found.text).strip(), utterance.at
    is_loop = found.kind == "open_loop"
    topics = (storable(topic).strip().lower()[:60] for topic in found.topics)
    return Statement(
        # Models are poor at calendars, so English dates are left to code.
        text=with_dates(text, at.date(), found.kind) if is_english(text) else text,
        kind=found.kind,
        fact_type=(found.fact_type or "other") if found.kind == "fact" else "",
        importance=found.importance,
        confidence=min(found.confidence, HIGHEST_CONFIDENCE),
        topics=tuple(dict.fromkeys(filter(None, topics)))[:MAX_TOPICS],
        due_at=_due(text, found.due_at, at) if is_loop else None,
        repeat=schedule_of(text, at).repeat if is_loop and is_english(text) else "",
        priority=(found.priority or "medium") if is_loop else "",
        loop_type=(found.loop_type or "reminder") if is_loop else "",
        uses_turns=found._uses_turns,
        llm_written=True,
    )


def _due(text: str, suggested: datetime | None, at: datetime) -> datetime | None:
    if is_english(text) and (due := due_time(text, at)):
        return due
    if suggested is None or abs(suggested.year - at.year) > 50:
        return None
    return suggested if suggested.tzinfo else suggested.replace(tzinfo=at.tzinfo)
