"""The local engine reads every message. An LLM can add to what it keeps, and take nothing away."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from memory.capture.doubt import may_say_more
from memory.capture.local import engine as local
from memory.capture.secrets import without_secrets
from memory.capture.statements import Statement, Utterance

if TYPE_CHECKING:
    from core.models import Workspace


def extract(workspace: Workspace, utterance: Utterance) -> list[Statement]:
    """Raises LlmUnavailable when the LLM may answer later. Call it outside any transaction."""
    return without_secrets(_read(workspace, utterance), utterance)


def _read(workspace: Workspace, utterance: Utterance) -> list[Statement]:
    # These need Django's models, which the rest of capture does without.
    from core.llm import LlmUnusable, enabled
    from memory.capture import llm

    kept = local.extract(utterance)
    if enabled() and may_say_more(utterance, kept):
        with suppress(LlmUnusable):
            added = llm.extract(workspace, utterance, kept)
            return kept + (_seconded(added, utterance) if added and _is_weak(workspace) else added)
    return kept


def _is_weak(workspace: Workspace) -> bool:
    from core.llm import LlmUnusable, check_trusted

    try:
        check_trusted(workspace)
    except LlmUnusable:
        return True
    return False


def _seconded(statements: list[Statement], utterance: Utterance) -> list[Statement]:
    """A weak model files "how do i see the logs" as an instruction, so it may only reword."""
    return [
        replace(read, uses_turns=statement.uses_turns, llm_written=True)
        for statement in statements
        for read in local.extract(replace(utterance, text=statement.text, earlier=()))
    ]
