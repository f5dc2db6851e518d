"""The local judge rules on every pair. An LLM is asked only about those that it is unsure of.

An LLM that is down raises, for a retry; one that is no use is passed over.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from core.llm import LlmUnusable, enabled
from core.models import Workspace

from . import llm
from .local import replies, statements
from .local.plain import is_readable
from .verdicts import Claim, Judgement, Verdict

#: The confidence of a local ruling that is no more than a guess.
GUESS = 0.5
#: Texts with this cosine may say the same in words that the local judge cannot match.
ALIKE = 0.8
ENDINGS = (Verdict.CONTRADICTS, Verdict.COMPLETES)


def judge(
    workspace: Workspace,
    statement: Claim,
    candidates: Sequence[tuple[Claim, float]],
    *,
    local: bool = False,
) -> list[Judgement]:
    """One judgement for each candidate, which comes with the cosine of its closest anchor."""
    found = [statements.compare(statement, memo, cosine) for memo, cosine in candidates]
    if statement.llm_written:
        # The person may not have said this, so the LLM must stand by what it does to a memo.
        found = [_only_doubting(judgement) for judgement in found]
    if local or not enabled():
        return found
    asked = {
        index: memo
        for index, (memo, cosine) in enumerate(candidates)
        if _is_unsure(found[index]) or (found[index].verdict is Verdict.RELATED and cosine >= ALIKE)
    }
    return _reviewed(found, asked, partial(llm.judge, workspace, statement))


def judge_reply(
    workspace: Workspace, reply: Claim, memos: Sequence[Claim], *, local: bool = False
) -> list[Judgement]:
    """One judgement for each memo that the reply's thread is about."""
    found = replies.judge_reply(reply, memos)
    if local or not enabled():
        return found
    if not is_readable(reply.text):
        found = [replace(j, confidence=GUESS) if j is replies.UNRELATED else j for j in found]
    asked = {index: memo for index, memo in enumerate(memos) if _is_unsure(found[index])}
    return _reviewed(found, asked, partial(llm.judge_reply, workspace, reply))


def _reviewed(
    found: list[Judgement],
    asked: dict[int, Claim],
    ask: Callable[[Sequence[Claim]], list[Judgement]],
) -> list[Judgement]:
    try:
        answers = ask(list(asked.values())) if asked else []
    except LlmUnusable:
        return found
    for index, answer in zip(asked, answers, strict=True):
        may_end = _is_unsure(found[index]) or answer.verdict not in ENDINGS
        found[index] = answer if may_end else _only_doubting(answer)
    return found


def _is_unsure(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.UNSURE or judgement.confidence <= GUESS


def _only_doubting(judgement: Judgement) -> Judgement:
    """What would end or reword a memo becomes a conflict, which keeps both."""
    if judgement.verdict in ENDINGS or judgement.revised_text:
        return replace(judgement, verdict=Verdict.UNSURE, revised_text="")
    return judgement
