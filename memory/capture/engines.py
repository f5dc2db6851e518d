"""Choose the engine that reads a message."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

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

    if enabled():
        with suppress(LlmUnusable):
            return llm.extract(workspace, utterance)
    return local.extract(utterance)
