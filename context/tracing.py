"""Leaves a trace of a context, in ids and numbers, for feedback and playbooks to learn from."""

from dataclasses import asdict
from typing import Any

from context.result import Context
from context.turn.setting import setting_of
from playbooks.bullets import Situation
from playbooks.selectors import features_of
from playbooks.services import record_trace
from playbooks.traces import TracedCandidate


def trace(context: Context, situation: Situation) -> str:
    turn = context.turn
    ranks = {memo.pk: rank for rank, memo in enumerate(context.memos)}
    memos = [
        TracedCandidate(
            memo_id=candidate.item.pk,
            features=features_of(candidate.memo, turn.now),
            base_score=candidate.score,
            shown=candidate.kept,
            rank=ranks.get(candidate.item.pk),
            reason=candidate.reason.value,
        )
        for candidate in context.candidates
        if candidate.is_memo
    ]
    return record_trace(
        workspace=turn.workspace,
        person=turn.speaker,
        session=turn.session,
        message=turn.message,
        situation=situation,
        candidates=memos,
        applied=context.applied,
        version=context.playbook_version or 0,
        details=_details(context),
    ).external_id


def _details(context: Context) -> dict[str, Any]:
    return {
        "intent": context.intent.name.value,
        "depth": context.intent.depth.value,
        "surfacing": context.surfacing.style.value,
        "why_surfacing": context.surfacing.reason,
        "setting": asdict(setting_of(context.turn)),
        "private": context.turn.alone is not None,
        "budget": context.prompt.budget,
        "tokens": context.tokens,
        "parts": context.prompt.parts,
        "degraded": context.degraded,
        "messages": [
            {
                "message": candidate.item.pk,
                "kept": candidate.kept,
                "reason": candidate.reason.value,
                "relevance": round(candidate.relevance, 3),
            }
            for candidate in context.candidates
            if not candidate.is_memo
        ],
    }
