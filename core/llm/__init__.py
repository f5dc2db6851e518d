"""Ask the LLM a question whose answer must fit a schema."""

import json
import time
from typing import Any, TypeVar

from django.conf import settings
from django.template.loader import render_to_string
from pydantic import BaseModel

from core.llm.errors import LlmError, LlmUnavailable, LlmUnusable
from core.llm.replies import parse_reply
from core.models import Workspace

__all__ = ["LlmError", "LlmUnavailable", "LlmUnusable", "ask", "enabled"]

Answer = TypeVar("Answer", bound=BaseModel)


def enabled() -> bool:
    return bool(settings.MEMOTIDE_LLM_MODEL)


def ask(
    workspace: Workspace,
    template: str,
    variables: dict[str, Any],
    schema: type[Answer],
    timeout: float | None = None,
) -> Answer:
    """A reply that does not fit is asked for again. `timeout` covers every try.

    The schema's validators get `variables` as their context, to check the ids that are cited.
    Call this outside any transaction: it is slow, and a rollback would uncount what it spent.
    """
    from core.llm.calls import complete  # The SDK is 50 MB that the local engine never needs.

    policy = workspace.policy.llm
    deadline = time.monotonic() + (timeout or policy.timeout_seconds * policy.tries)
    prompt = render_to_string(template, variables)
    system = render_to_string(
        "prompts/system.txt", {"schema": json.dumps(schema.model_json_schema())}
    )
    for _ in range(policy.tries):
        left = min(deadline - time.monotonic(), policy.timeout_seconds)
        if left <= 0:
            raise LlmUnavailable("The LLM did not answer in time.")
        reply = complete(workspace, system=system, prompt=prompt, schema=schema, timeout=left)
        if (answer := parse_reply(reply, schema, context=variables)) is not None:
            return answer
    raise LlmUnusable(f"The LLM gave no valid answer in {policy.tries} tries.")
