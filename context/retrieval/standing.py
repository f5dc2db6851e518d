"""Memos that go in unasked: instructions, boundaries, pinned memos, and what is due."""

from datetime import datetime, time, timedelta

from django.db.models import Case, Count, F, Q, QuerySet, Value, When, Window
from django.db.models.functions import RowNumber

from context.retrieval import recallable
from context.retrieval.candidates import Candidate, Reason, Slot, slot_of
from context.turn.turn import Turn
from conversations.audiences import ANY_READERS
from core.prepared import Param, prepared
from memory.loops.timing import CLOSED_BY_TIME, PASSES_AFTER, as_of, is_due
from memory.models import Memo
from memory.models.memos import unexpired

Kind, LoopType = Memo.Kind, Memo.LoopType
TO_HONOUR = (Kind.INSTRUCTION, Kind.BOUNDARY)
# Of each sort, so that a flood of one sort hides none of another.
MAX_STANDING = 300
# Nobody closes every loop. A medication, though, stays due until someone does.
REMINDER_OVERDUE_FOR = timedelta(days=7)


def fetch_standing(turn: Turn, *, with_due: bool) -> tuple[list[Candidate], int]:
    """The candidates, and how many more there were than a turn loads."""
    horizon = _horizon(turn)
    memos = _standing(agreements=turn.switches.remember_agreements, with_due=with_due).all(
        **turn.readers.params,
        present=recallable.present(turn),
        now=turn.now,
        horizon=horizon,
        appointments_since=turn.now - PASSES_AFTER,
        reminders_since=turn.now - REMINDER_OVERDUE_FOR,
    )
    totals = {memo.sort: memo.of_its_sort for memo in memos}  # type: ignore[attr-defined]
    shown = (as_of(memo, turn.now) for memo in memos)
    wanted = [memo for memo in shown if memo.pinned or not memo.repeat or is_due(memo, horizon)]
    return [_candidate(turn, memo) for memo in wanted], sum(totals.values()) - len(memos)


def _horizon(turn: Turn) -> datetime:
    """People count in days: on Monday morning, Wednesday afternoon is two days away."""
    ahead = timedelta(hours=turn.policy.due_within_hours)
    end = turn.at + ahead
    return datetime.combine(end.date(), time.max, end.tzinfo) if ahead.days else turn.now + ahead


@prepared
def _standing(*, agreements: bool, with_due: bool) -> QuerySet[Memo]:
    is_open = Q(state=Memo.State.ACTIVE) | CLOSED_BY_TIME
    loop = Q(kind=Kind.OPEN_LOOP) & is_open & recallable.close_to(Param("present"))
    begun = Q(due_at__lte=Param("horizon"))
    lately = Q(due_at__gte=Param("appointments_since")) | (
        Q(due_at__gte=Param("reminders_since")) & ~Q(loop_type=LoopType.APPOINTMENT)
    )
    sorts = {
        "medication": loop & Q(loop_type=LoopType.MEDICATION) & (begun | Q(due_at=None)),
        # What someone asked for themselves binds no reply that they will not read.
        "to honour": Q(kind__in=TO_HONOUR) & recallable.about(Param("present")),
        "pinned": Q(pinned=True) & ~Q(kind=Kind.INSTRUCTION),
    }
    if with_due:
        # A series is fetched once it has begun, and its next time is worked out afterwards.
        sorts |= {"series": loop & begun & ~Q(repeat=""), "due": loop & begun & lately}
    memos = recallable.usable_memos(ANY_READERS, agreements=agreements)
    best = "-pinned", F("due_at").asc(nulls_last=True), "-importance", "-last_reinforced_at", "pk"
    return (
        memos.filter(Q(*sorts.values(), _connector=Q.OR), unexpired(Param("now")))
        .annotate(
            sort=Case(*(When(condition, Value(name)) for name, condition in sorts.items())),
            place=Window(RowNumber(), partition_by="sort", order_by=best),
            of_its_sort=Window(Count("pk"), partition_by="sort"),
        )
        .filter(place__lte=MAX_STANDING)
        .order_by("place")
    )


def _candidate(turn: Turn, memo: Memo) -> Candidate:
    binds = memo.kind in TO_HONOUR and recallable.is_present(turn, memo.person_id)
    always = binds or memo.pinned or memo.loop_type == LoopType.MEDICATION
    slot = Slot.INSTRUCTION if binds else slot_of(memo)
    return Candidate(memo, slot, reason=Reason.STANDING if always else Reason.DUE, kept=True)
