"""The LLM engine: one call for a message, and nothing kept that the message does not bear out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Literal

from pydantic import BaseModel, Field, create_model

from core.fallbacks import count_fallback
from core.language import is_english
from core.llm import ask
from core.models import Workspace
from core.text import storable
from memory.capture import prose
from memory.capture.dates import with_dates
from memory.capture.grounding import is_said_in, shares_a_word, turns_used
from memory.capture.local.engine import describe
from memory.capture.statements import EarlierTurn, Statement, Utterance

MAX_CHARACTERS = 12_000
MAX_EARLIER = 1_000
MAX_TEXT = 1_000
MAX_TOPICS = 5
#: A small model repeats itself for as long as the schema lets it, so short messages allow few.
FEW, MANY, SHORT_MESSAGE = 3, 30, 200
MADE_UP = "The message did not bear out any of the LLM's statements."


class Extracted(BaseModel):
    evidence: str
    text: str
    kind: Literal[
        "note", "fact", "goal", "gratitude", "event", "open_loop",
        "agreement", "experiment", "need", "boundary", "instruction",
    ]  # fmt: skip
    uses_previous: bool = False
    _uses_turns: frozenset[int] = frozenset()

    def ground(self, message: str, earlier: list[str]) -> bool:
        """Find the turns that it leans on by its words: erasure cannot rest on the model's say."""
        may_lean = self.uses_previous or shares_a_word(self.text, self.evidence)
        used = turns_used(self.text, self.evidence, message, earlier if may_lean else [])
        if used is None or len(self.text) > MAX_TEXT:
            return False
        self._uses_turns = used | {-1} if earlier and self.uses_previous else used
        return True

    def statement(self, at: datetime) -> Statement:
        """In English the local engine fills in the rest, which spares the model's tokens."""
        text = storable(self.text).strip()
        # Models are poor at calendars, so dates are left to code too.
        return replace(describe(text, at, self.kind), text=with_dates(text, at.date(), self.kind))


class Detailed(Extracted):
    fact_type: Literal["family", "hobby", "health", "routine", "other"] | None = None
    importance: float = Field(0.5, ge=0, le=1)
    topics: list[str] = []
    due_at: datetime | None = None
    priority: Literal["low", "medium", "high"] | None = None
    loop_type: Literal["medication", "appointment", "reminder"] | None = None

    def statement(self, at: datetime) -> Statement:
        is_loop = self.kind == "open_loop"
        topics = (storable(topic).strip().lower()[:60] for topic in self.topics)
        return Statement(
            text=storable(self.text).strip(),
            kind=self.kind,
            fact_type=(self.fact_type or "other") if self.kind == "fact" else "",
            importance=self.importance,
            topics=tuple(dict.fromkeys(filter(None, topics)))[:MAX_TOPICS],
            due_at=_plausible(self.due_at, at) if is_loop else None,
            priority=(self.priority or "medium") if is_loop else "",
            loop_type=(self.loop_type or "reminder") if is_loop else "",
        )


class Extraction(BaseModel):
    statements: list[Extracted]


def extract(
    workspace: Workspace, utterance: Utterance, kept: Sequence[Statement] = ()
) -> list[Statement]:
    """What the message says beyond the statements that are `kept` already."""
    message = prose.without_code(utterance.text, in_channel=utterance.session_kind == "channel")
    if not any(character.isalpha() for character in message):
        return []
    message, turns = _shortened(message), [turn.text[-MAX_EARLIER:] for turn in utterance.earlier]
    english = is_english(message)
    variables = {
        "english": english,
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
    schema = _schema(english, FEW if len(message) <= SHORT_MESSAGE else MANY)
    answer = ask(workspace, "prompts/capture.txt", variables, schema)
    grounded = [found for found in answer.statements[:MANY] if found.ground(message, turns)]
    if answer.statements and not grounded:
        count_fallback(workspace, step="capture", cause=MADE_UP)
    known = " ".join(statement.text for statement in kept)
    statements = (
        replace(found.statement(utterance.at), uses_turns=found._uses_turns, llm_written=True)
        for found in grounded
        if not is_said_in(found.text, known)
    )
    return list({statement.text.casefold(): statement for statement in statements}.values())


@cache
def _schema(english: bool, most: int) -> type[Extraction]:
    """The limit is a hint for servers that decode by the schema. More are not refused."""
    statements = list[Extracted] if english else list[Detailed]
    limited = Field(json_schema_extra={"maxItems": most})
    return create_model("Extraction", __base__=Extraction, statements=(statements, limited))


def _author(turn: EarlierTurn, utterance: Utterance) -> str:
    return (utterance.speaker or "the speaker") if turn.is_own else turn.speaker or turn.role


def _shortened(message: str) -> str:
    half = MAX_CHARACTERS // 2
    return message if len(message) <= MAX_CHARACTERS else f"{message[:half]}\n…\n{message[-half:]}"


def _plausible(suggested: datetime | None, at: datetime) -> datetime | None:
    if suggested is None or abs(suggested.year - at.year) > 50:
        return None
    return suggested if suggested.tzinfo else suggested.replace(tzinfo=at.tzinfo)
