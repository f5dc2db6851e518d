from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .local import replies, statements
from .verdicts import Claim, Judgement

if TYPE_CHECKING:
    from core.models import Workspace


def judge(
    workspace: Workspace,
    statement: Claim,
    candidates: Sequence[tuple[Claim, float]],
    *,
    local: bool = False,
) -> list[Judgement]:
    """One judgement for each candidate, which comes with the cosine of its closest anchor."""
    return [statements.compare(statement, memo, cosine) for memo, cosine in candidates]


def judge_reply(
    workspace: Workspace, reply: Claim, memos: Sequence[Claim], *, local: bool = False
) -> list[Judgement]:
    """One judgement for each memo that the reply's thread is about."""
    return replies.judge_reply(reply, memos)
