"""Memos that go in unasked: instructions, boundaries, pinned memos, and what is due."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet

from context.retrieval import recallable
from context.retrieval.candidates import Candidate, Reason, Slot, slot_of
from context.turn.turn import Turn
from conversations.audiences import ANY_READERS
from core.prepared import Param, prepared
from memory.models import Memo

Kind = Memo.Kind
TO_HONOUR = (Kind.INSTRUCTION, Kind.BOUNDARY)
MAX_STANDING = 300
# Nobody closes every loop. A medication, though, stays due until someone does.
OVERDUE_FOR = {Memo.LoopType.APPOINTMENT.value: timedelta(days=1)}
REMINDER_OVERDUE_FOR = timedelta(days=7)


def fetch_standing(turn: Turn, *, with_due: bool) -> list[Candidate]:
    memos = _standing(agreements=turn.switches.remember_agreements).all(
        **turn.readers.params,
        present=recallable.present(turn),
        horizon=turn.now + timedelta(hours=turn.policy.due_within_hours),
    )
    reasons = ((memo, _reason(turn, memo, with_due=with_due)) for memo in memos)
    return [Candidate(memo, _slot(memo), reason=why, kept=True) for memo, why in reasons if why]


@prepared
def _standing(*, agreements: bool) -> QuerySet[Memo]:
    due = Q(due_at__lte=Param("horizon")) | Q(due_at=None, loop_type=Memo.LoopType.MEDICATION)
    unasked = Q(kind__in=TO_HONOUR) | (Q(kind=Kind.OPEN_LOOP, state=Memo.State.ACTIVE) & due)
    memos = recallable.usable_memos(ANY_READERS, agreements=agreements).filter(
        Q(pinned=True) | (unasked & recallable.close_to(Param("present")))
    )
    return memos.order_by(F("due_at").desc(nulls_first=True), "pk")[:MAX_STANDING]


def _slot(memo: Memo) -> Slot:
    return Slot.INSTRUCTION if memo.kind in TO_HONOUR else slot_of(memo)


def _reason(turn: Turn, memo: Memo, *, with_due: bool) -> Reason | None:
    if memo.kind == Kind.INSTRUCTION:
        return Reason.STANDING if recallable.is_present(turn, memo.person_id) else None
    if memo.pinned or memo.kind == Kind.BOUNDARY or memo.loop_type == Memo.LoopType.MEDICATION:
        return Reason.STANDING
    lasts = OVERDUE_FOR.get(memo.loop_type, REMINDER_OVERDUE_FOR)
    return Reason.DUE if with_due and memo.due_at and turn.now - memo.due_at <= lasts else None
