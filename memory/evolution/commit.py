"""Carry out a plan. The caller holds the locks."""

from collections.abc import Sequence

from memory import lifecycle
from memory.evolution.anchoring import create_memo, reinforce
from memory.evolution.encoding import Encoding
from memory.evolution.plan import Match, Plan, plan_for
from memory.evolution.said import Decision, MemoAction, Said
from memory.history import Cause, record
from memory.inference.cues import ends_a_series
from memory.models import Memo, MemoChange, MemoReceipt

NOTHING_ALIKE = "No memo says the same or the opposite."
CAPTURED = (Memo.Source.CONVERSATION, Memo.Source.IMPORT)


def commit(
    said: Said, encoding: Encoding, matches: Sequence[Match], memos: dict[int, Memo]
) -> Decision:
    plan = plan_for(said.at, matches)
    if plan.duplicate:
        memo = memos[plan.duplicate.memo]
        return Decision(MemoAction.SKIP, memo, "This message already anchors the memo.")
    if plan.twin:
        memo = memos[plan.twin.memo]
        reinforce(memo, said, encoding, plan.twin, _cause(said, plan.twin))
    else:
        memo = create_memo(said, encoding)
        _record_creation(memo, said, matches, memos)
    replaced = _settle_rivals(memo, said, plan, memos)
    if said.receipt:
        MemoReceipt.objects.create(workspace=said.workspace, memo=memo, **vars(said.receipt))
    return _decision(memo, plan, replaced, memos)


def _cause(said: Said, match: Match) -> Cause:
    judgement = match.judgement
    return Cause(
        judgement.reasoning,
        message=said.message,
        confidence=judgement.confidence,
        llm_verified=judgement.llm_verified,
        operator=said.operator,
    )


def _record_creation(
    memo: Memo, said: Said, matches: Sequence[Match], memos: dict[int, Memo]
) -> None:
    # A verdict quotes the other memo, so only one from the same audience may be kept here.
    if closest := next((match for match in matches if match.same_audience), None):
        record(memo, MemoChange.Action.CREATED, _cause(said, closest), other=memos[closest.memo])
    else:
        cause = Cause(NOTHING_ALIKE, message=said.message, operator=said.operator)
        record(memo, MemoChange.Action.CREATED, cause)


def _settle_rivals(memo: Memo, said: Said, plan: Plan, memos: dict[int, Memo]) -> list[Match]:
    replaced = [
        m for m in plan.replaces if not (plan.twin and lifecycle.both_kept(memo, memos[m.memo]))
    ]
    for rival in replaced:
        lifecycle.supersede(memos[rival.memo], by=memo, at=said.at, cause=_cause(said, rival))
        keep_as_fact(memo, memos[rival.memo])
    if (later := plan.replaced_by) and later.restated_at:
        lifecycle.supersede(
            memo, by=memos[later.memo], at=later.restated_at, cause=_cause(said, later)
        )
        keep_as_fact(memos[later.memo], memo)
    for rival in plan.flags:
        lifecycle.flag(memo, memos[rival.memo], _cause(said, rival))
    for item in plan.closes:
        if memos[item.memo].repeat and not ends_a_series(said.statement.text):
            continue
        lifecycle.close_by_conversation(memos[item.memo], said.at, _cause(said, item), other=memo)
    return replaced


def keep_as_fact(successor: Memo, replaced: Memo) -> None:
    """A move that replaces a home says where one lives, so it must not fade as events do."""
    is_news = (successor.kind, replaced.kind) == (Memo.Kind.EVENT, Memo.Kind.FACT)
    is_ours = successor.source in CAPTURED and not successor.is_protected
    if is_news and is_ours and successor.audience_id == replaced.audience_id:
        successor.kind, successor.fact_type = replaced.kind, replaced.fact_type
        successor.importance = max(successor.importance, replaced.importance)
        lifecycle.save_measured(successor)


def _decision(memo: Memo, plan: Plan, replaced: list[Match], memos: dict[int, Memo]) -> Decision:
    action, match = MemoAction.CREATE_NEW, next(iter([*plan.flags, *plan.closes]), None)
    if replaced:
        action, match = MemoAction.SUPERSEDE, replaced[0]
    elif plan.replaced_by:
        action, match = MemoAction.SUPERSEDE, plan.replaced_by
    elif plan.twin:
        action, match = MemoAction.REINFORCE, plan.twin
    if match is None:
        return Decision(action, memo, NOTHING_ALIKE)
    judgement, note = match.judgement, ""
    if match in plan.flags:
        note = " Both are kept, and flagged for review."
    elif match is plan.replaced_by and not replaced:
        note = " The target was said later, so it holds."
    return Decision(
        action,
        memo,
        judgement.reasoning + note,
        memos[match.memo],
        judgement.confidence,
        judgement.llm_verified,
    )
