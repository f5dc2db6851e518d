"""Picks the engine. An LLM that is down raises, for a retry; one that is no use is passed over."""

from collections.abc import Sequence
from contextlib import suppress

from core.llm import LlmUnusable, enabled
from core.models import Workspace

from . import llm
from .local import replies, statements
from .local.plain import same_text
from .verdicts import Claim, Judgement


def judge(
    workspace: Workspace,
    statement: Claim,
    candidates: Sequence[tuple[Claim, float]],
    *,
    local: bool = False,
) -> list[Judgement]:
    """One judgement for each candidate, which comes with the cosine of its closest anchor."""
    memos = [memo for memo, _ in candidates]
    if not local and _is_worth_a_call(statement, memos):
        with suppress(LlmUnusable):
            return llm.judge(workspace, statement, memos)
    return [statements.compare(statement, memo, cosine) for memo, cosine in candidates]


def judge_reply(
    workspace: Workspace, reply: Claim, memos: Sequence[Claim], *, local: bool = False
) -> list[Judgement]:
    """One judgement for each memo that the reply's thread is about."""
    if not local and _is_worth_a_call(reply, memos):
        with suppress(LlmUnusable):
            return llm.judge_reply(workspace, reply, memos)
    return replies.judge_reply(reply, memos)


def _is_worth_a_call(said: Claim, memos: Sequence[Claim]) -> bool:
    return enabled() and bool(memos) and not any(same_text(said.text, m.text) for m in memos)
