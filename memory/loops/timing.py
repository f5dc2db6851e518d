"""How a memo stands at a given time. Readers ask here, so none of them waits for a job."""

from copy import copy
from datetime import datetime, time, timedelta

from django.db.models import F, Q

from core.errors import Invalid
from core.language.dates import find_periods
from memory.loops.recurrence import Series, at_times, parts_of, rule_of
from memory.models import Memo
from memory.models.memos import MemoQuerySet

# A day is left for "how did it go?".
PASSES_AFTER = timedelta(days=1)
DATED_CHARACTERS = 600
#: Only time closes a loop at the very moment that it was due, so before then it was open.
CLOSED_BY_TIME = Q(closed_at=F("due_at"), loop_type=Memo.LoopType.APPOINTMENT)


def as_of(memo: Memo, at: datetime, *, may_close: bool = True) -> Memo:
    """A copy to show and never to save, with the `due_at`, `state` and `status` of that time."""
    if memo.shown_at or not (memo.due_at or memo.expires_at):
        return memo
    shown = copy(memo)
    shown.shown_at = at
    if memo.status == Memo.Status.ACTIVE and memo.expires_at and memo.expires_at <= at:
        shown.status = Memo.Status.ARCHIVED
    if series := series_of(memo):
        shown.due_at = series.due(min(at, memo.closed_at or at))
    closed_by_time = memo.closed_at and memo.closed_at == memo.due_at and _is_appointment(memo)
    if may_close and (memo.state == Memo.State.ACTIVE or closed_by_time):
        shown.closed_at = passed_at(memo, at)
        shown.state = Memo.State.DONE if shown.closed_at else Memo.State.ACTIVE
    return shown


def passed_at(memo: Memo, at: datetime) -> datetime | None:
    """When it was last due, if it is an appointment or a series and is over by `at`."""
    if memo.pinned or not memo.due_at:
        return None
    if series := series_of(memo):
        last, coming = series.around(at)
        return last if last and not coming and last + PASSES_AFTER < at else None
    if not (_is_appointment(memo) and memo.due_at + PASSES_AFTER < at):
        return None
    # "An operation in March" is due on the first, and may be on any day of that month.
    day, today = memo.due_at.astimezone(memo.zone).date(), at.astimezone(memo.zone).date()
    periods = find_periods(memo.text[:DATED_CHARACTERS], day)
    return None if any(p.first <= day < today <= p.last for p in periods) else memo.due_at


def series_of(memo: Memo) -> Series | None:
    if not (memo.repeat and memo.due_at):
        return None
    return Series(memo.repeat, memo.due_at.astimezone(memo.zone))


def due_before(memos: MemoQuerySet, limit: datetime, at: datetime) -> MemoQuerySet:
    """The loops that are open at `at`, and due by `limit`."""
    begun = memos.filter(kind=Memo.Kind.OPEN_LOOP, state=Memo.State.ACTIVE, due_at__lte=limit)
    may_have_moved = ~Q(repeat="") | Q(loop_type=Memo.LoopType.APPOINTMENT, due_at__lt=at)
    shown = (as_of(memo, at) for memo in begun.filter(may_have_moved).select_related("person"))
    return begun.exclude(pk__in=[memo.pk for memo in shown if not is_due(memo, limit)])


def is_due(shown: Memo, by: datetime) -> bool:
    return shown.state == Memo.State.ACTIVE and (shown.due_at or by) <= by


def first_due(
    rule: str, *, due_at: datetime | None, usual: datetime | None, at: datetime
) -> datetime:
    """Where a client's series starts. `at` is in the zone that it follows.

    With no `due_at`, a rule that names no hour takes the memo's `usual` time, or else this one.
    """
    if "BYHOUR" in parts_of(rule):
        usual = at.replace(minute=0, second=0, microsecond=0)
    start = due_at or usual or at.replace(second=0, microsecond=0)
    try:
        return Series(rule, start.astimezone(at.tzinfo)).first()
    except ValueError as error:
        raise Invalid("repeat", str(error)) from None


def rescheduled(memo: Memo, changes: dict[str, object], at: datetime) -> dict[str, object]:
    """The `due_at` and `repeat` that follow when a client changes either."""
    rule, due_at = str(changes.get("repeat", memo.repeat)), changes.get("due_at")
    assert due_at is None or isinstance(due_at, datetime)
    current = as_of(memo, at).due_at
    if not rule:
        ends_series = memo.repeat and "due_at" not in changes
        return {"due_at": current} if ends_series else {}
    if rule == memo.repeat and changes.get("due_at", current) in (current, memo.due_at):
        return {"due_at": memo.due_at}
    if due_at and rule == memo.repeat and _names_one_time(rule):
        rule = rule_of(at_times(parts_of(rule), [_clock(due_at.astimezone(memo.zone))]))
    start = first_due(rule, due_at=due_at, usual=current, at=at.astimezone(memo.zone))
    return {"due_at": start, "repeat": rule}


def _names_one_time(rule: str) -> bool:
    parts = parts_of(rule)
    return parts.get("BYHOUR", "").isdigit() and "," not in parts.get("BYMINUTE", "")


def _clock(moment: datetime) -> time:
    return time(moment.hour, moment.minute)


def _is_appointment(memo: Memo) -> bool:
    return memo.loop_type == Memo.LoopType.APPOINTMENT
