"""Ask the LLM a question whose answer must fit a schema."""

import json
import math
import time
from functools import partial
from pathlib import PurePath
from typing import Any, TypeVar

from django.conf import settings
from django.template.loader import render_to_string
from pydantic import BaseModel

from core.fallbacks import count_fallback
from core.llm.errors import LlmError, LlmUnavailable, LlmUnusable
from core.llm.replies import parse_reply
from core.llm.schemas import plain_schema
from core.llm.trial import check_passed
from core.models import Workspace

__all__ = ["LlmError", "LlmUnavailable", "LlmUnusable", "ask", "check_trusted", "enabled"]

Answer = TypeVar("Answer", bound=BaseModel)


def enabled() -> bool:
    return bool(settings.MEMOTIDE_LLM_MODEL)


def ask(
    workspace: Workspace,
    template: str,
    variables: dict[str, Any],
    schema: type[Answer],
    timeout: float | None = None,
    *,
    decisive: bool = False,
) -> Answer:
    """A reply that does not fit is asked for again.

    An answer that can end or hide a memo is `decisive`, and only a model that passes the trial
    is asked for one.

    A caller that cannot wait gives `timeout`, which covers every try, and counts its own
    fallback. In a job the local engine follows LlmUnusable, which is counted here.

    The schema's validators get `variables` as their context, to check the ids that are cited.
    Call this outside any transaction: it is slow, and a rollback would uncount what it spent.
    """
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    try:
        if decisive:
            check_trusted(workspace, deadline)
        return _ask(workspace, deadline, template, variables, schema)
    except LlmUnusable as error:
        if timeout is None:
            count_fallback(workspace, step=PurePath(template).stem, cause=str(error))
        raise


def check_trusted(workspace: Workspace, deadline: float = math.inf) -> None:
    """Raises LlmUnusable unless the model passes the trial."""
    check_passed(partial(_ask, workspace, deadline))


def _ask(
    workspace: Workspace,
    deadline: float,
    template: str,
    variables: dict[str, Any],
    schema: type[Answer],
) -> Answer:
    from core.llm.calls import complete  # The SDK is 50 MB that the local engine never needs.

    policy = workspace.policy.llm
    prompt = render_to_string(template, variables)
    described = json.dumps(plain_schema(schema), separators=(",", ":"))
    system = render_to_string("prompts/system.txt", {"schema": described})
    reply: str | None = ""
    for _ in range(policy.tries):
        if (left := min(deadline - time.monotonic(), policy.timeout_seconds)) <= 0:
            raise LlmUnavailable("The LLM did not answer in time.")
        reply = complete(workspace, system=system, prompt=prompt, schema=schema, timeout=left)
        if (answer := parse_reply(reply or "", schema, context=variables)) is not None:
            return answer
    if reply is None:
        raise LlmUnusable("The LLM's answer was cut off at llm.reply_tokens.")
    raise LlmUnusable(f"The LLM gave no valid answer in {policy.tries} tries.", reply)
