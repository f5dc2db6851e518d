"""What one turn may recall at all: the visibility rule, then the switches and trust."""

from datetime import timedelta

from django.db.models import Q

from context.candidates import Reason
from context.intent import Depth
from context.retrieval.wants import Want
from context.turn import Turn
from conversations.models import Message, Session
from memory.models import Memo, Reinforcement
from memory.models.memos import MemoQuerySet

Kind = Memo.Kind
AGREED = (Kind.AGREEMENT, Kind.EXPERIMENT)
OVERDUE_FOR = timedelta(days=1)


def usable_memos(turn: Turn) -> MemoQuerySet:
    memos = Memo.objects.visible_to(turn.readers).active()
    return memos if turn.wishes.remember_agreements else memos.exclude(kind__in=AGREED)


def standing(turn: Turn) -> Q:
    """What goes in at every depth, trust level and avoided topic."""
    medication = _open(Memo.LoopType.MEDICATION) & (Q(due_at=None) | _due(turn))
    return (
        (Q(kind=Kind.INSTRUCTION) & _present(turn))
        | ((Q(kind=Kind.BOUNDARY) | medication) & _close(turn))
        | (Q(pinned=True) & ~Q(kind=Kind.INSTRUCTION))
    )


def due(turn: Turn) -> Q:
    """An appointment that was never closed stops being news; a reminder stays owed."""
    current = ~Q(loop_type=Memo.LoopType.APPOINTMENT) | Q(due_at__gte=turn.now - OVERDUE_FOR)
    return _open() & _due(turn) & current & _close(turn)


def recallable_memos(turn: Turn) -> Q:
    condition = ~Q(kind=Kind.INSTRUCTION)
    if not turn.wishes.remember_agreements:
        condition &= ~Q(kind__in=AGREED)
    if not turn.wishes.cross_session_recall:
        here = Reinforcement.objects.filter(message__session__in=[turn.session])
        condition &= Q(pk__in=here.values("memo"))
    return condition


def subject_of(turn: Turn, want: Want) -> Q:
    """A colleague's goals, told in a channel, are visible but no part of this person's coaching."""
    return _close(turn) if _reaches_others(want) else _present(turn)


def concerns(turn: Turn, memo: Memo, want: Want) -> bool:
    """`subject_of`, for a row already loaded."""
    if memo.person_id is None or memo.person_id in _people(turn):
        return True
    return _reaches_others(want) and memo.audience.people is not None


def recallable_messages(turn: Turn, depth: Depth, *, other_sessions: bool) -> Q:
    places = Q(pk__in=[])
    if last := turn.history.recall_up_to:
        places = Q(session=turn.session, at__lte=last.at) & (Q(at__lt=last.at) | Q(pk__lte=last.pk))
    if depth.leaves_session and turn.wishes.cross_session_recall:
        elsewhere = ~Q(session=turn.session) if turn.session else Q(pk__isnull=False)
        if not other_sessions:
            elsewhere &= Q(session__kind=Session.Kind.REFLECTION)
        places |= elsewhere
    condition = places & Q(role__in=(Message.Role.USER, Message.Role.ASSISTANT))
    if turn.message:
        condition &= ~Q(pk=turn.message.pk)
    if vetoed := _vetoed_sources(turn):
        condition &= ~Q(
            pk__in=Reinforcement.objects.filter(vetoed, message__isnull=False).values("message")
        )
    return condition


def _vetoed_sources(turn: Turn) -> Q:
    """Keeping a memo out would be no use if the message that it came from were recalled."""
    vetoed = Q() if turn.wishes.remember_agreements else Q(memo__kind__in=AGREED)
    if turn.wishes.low_trust:
        vetoed |= Q(memo__kind=Kind.NEED) | Q(memo__fact_type=Memo.FactType.HEALTH)
    return vetoed and vetoed & Q(memo__in=Memo.objects.visible_to(turn.readers))


def _reaches_others(want: Want) -> bool:
    return want.reason == Reason.PLANNED or want.kinds == (Kind.OPEN_LOOP,)


def _people(turn: Turn) -> set[int]:
    return {*(turn.readers.people or ()), *([turn.speaker.pk] if turn.speaker else ())}


def _present(turn: Turn) -> Q:
    return Q(person=None) | Q(person__in=_people(turn))


def _close(turn: Turn) -> Q:
    """About someone present, or shared with them by name, as with a carer or a partner."""
    return _present(turn) | Q(audience__people__isnull=False)


def _open(loop_type: str = "") -> Q:
    condition = Q(kind=Kind.OPEN_LOOP) & ~Q(state=Memo.State.DONE)
    return condition & Q(loop_type=loop_type) if loop_type else condition


def _due(turn: Turn) -> Q:
    return Q(due_at__lte=turn.now + timedelta(hours=turn.policy.due_within_hours))
