"""Read what Memotide needs from OpenAI's chat protocol, and leave the rest as it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from conversations.api.transcripts import words_of
from core.text import digest, storable

INSTRUCTING_ROLES = ("system", "developer")
OWN_METADATA = ("session", "scope", "mode", "budget")
# A server with no reasoning parser leaves this at the start of the reply.
THINKING = re.compile(r"\A\s*<think>.*?(</think>\s*|\Z)", re.DOTALL)

ChatMessage = dict[str, Any]


@dataclass(frozen=True)
class UserTurn:
    text: str
    #: The same for every retry and tool round of this turn.
    fingerprint: str
    #: The request shows turns before it, so its fingerprint is more than its own words.
    has_history: bool
    in_tool_round: bool
    #: How many earlier messages the client sends itself.
    held: int


def last_user_turn(messages: list[ChatMessage]) -> UserTurn | None:
    # Instructions often hold the time of day, and so differ from one retry to the next.
    spoken = [message for message in messages if message["role"] not in INSTRUCTING_ROLES]
    end = max((i + 1 for i, message in enumerate(spoken) if message["role"] == "user"), default=0)
    run = list(takewhile(lambda message: message["role"] == "user", reversed(spoken[:end])))
    text = "\n\n".join(filter(None, map(text_of, reversed(run))))
    if not text.strip():
        return None
    return UserTurn(
        text=text,
        fingerprint=digest(spoken[:end])[:20],
        has_history=end > len(run),
        in_tool_round=end < len(spoken),
        held=sum(m["role"] == "user" or _is_final(m) for m in spoken[: end - len(run)]),
    )


def text_of(message: ChatMessage) -> str:
    """Its words, without images and other parts."""
    return storable(words_of(message.get("content")))


def with_memory(body: dict[str, Any], block: str) -> dict[str, Any]:
    """The request for the model: memory in, and the fields that were meant for Memotide out."""
    forwarded = without_own_fields(body)
    if block:
        forwarded["messages"] = _instructed(body["messages"], block)
    return forwarded


def without_own_fields(body: dict[str, Any]) -> dict[str, Any]:
    """Mistral refuses fields that it does not know, and OpenAI `metadata` without `store`."""
    own = ("user", "metadata") if body.get("user") else ("user", "metadata", "safety_identifier")
    forwarded = {name: value for name, value in body.items() if name not in own}
    if metadata := {k: v for k, v in (body.get("metadata") or {}).items() if k not in OWN_METADATA}:
        forwarded["metadata"] = metadata
    return forwarded


def _instructed(messages: list[ChatMessage], block: str) -> list[ChatMessage]:
    """Memory follows the app's instructions, which caches can keep, in the same message.

    Qwen's and Gemma's templates refuse a second system message.
    """
    leading = list(takewhile(lambda m: m["role"] in INSTRUCTING_ROLES, messages))
    own = leading or [message for message in messages if message["role"] in INSTRUCTING_ROLES]
    if not own:
        return [{"role": "system", "content": block}, *messages]
    content = own[-1].get("content")
    if isinstance(content, list):
        content = [*content, {"type": "text", "text": f"\n\n{block}"}]
    else:
        content = f"{content}\n\n{block}" if content else block
    return [m | {"content": content} if m is own[-1] else m for m in messages]


@dataclass
class ChatReply:
    """The first choice, put together from a whole completion or from a stream's chunks."""

    parts: list[str] = field(default_factory=list)
    calls_tools: bool = False
    finished: bool = False
    broken: bool = False
    #: The stream has said that this was its last event.
    ended: bool = False

    def add(self, payload: Any) -> None:
        self.broken |= isinstance(payload, dict) and bool(payload.get("error"))
        for choice in _first_choice(payload):
            self.broken |= choice.get("finish_reason") == "error"
            self.finished |= bool(choice.get("finish_reason"))
            if isinstance(message := choice.get("message") or choice.get("delta"), dict):
                self.parts.append(text_of(message))
                self.calls_tools |= _calls_tools(message)

    @property
    def final_text(self) -> str:
        """Empty unless this is the answer that the person gets."""
        text = THINKING.sub("", "".join(self.parts))
        return text if text.strip() and not (self.calls_tools or self.broken) else ""


def _first_choice(payload: Any) -> Iterator[dict[str, Any]]:
    choices = payload.get("choices") if isinstance(payload, dict) else None
    for choice in choices if isinstance(choices, list) else []:
        if isinstance(choice, dict) and not choice.get("index"):
            yield choice


def _calls_tools(message: ChatMessage) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))


def _is_final(message: ChatMessage) -> bool:
    return message["role"] == "assistant" and not _calls_tools(message)
