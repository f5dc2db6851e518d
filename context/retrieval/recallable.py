"""What one turn may recall at all: the visibility rule, then the switches and trust."""

from django.db.models import F, Q

from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.audiences import AnyReaders, Readers
from conversations.models import Message, Session
from core.prepared import AnyOf, Param
from memory.models import Memo, Reinforcement
from memory.models.memos import MemoQuerySet

Kind, Role = Memo.Kind, Message.Role
AGREED = (Kind.AGREEMENT, Kind.EXPERIMENT)


def usable_memos(readers: Readers | AnyReaders, *, agreements: bool = True) -> MemoQuerySet:
    memos = Memo.objects.visible_to(readers).in_scope(readers.scope).active()
    # With no scope everything is recalled, but no one project's instructions are obeyed.
    memos = memos.filter(~Q(kind=Kind.INSTRUCTION) | Q(scope="") | Q(scope=readers.scope))
    memos = memos.select_related("person", "audience")
    return memos if agreements else memos.exclude(kind__in=AGREED)


def recallable_memos(turn: Turn) -> Q:
    condition = ~Q(kind=Kind.INSTRUCTION)
    if turn.request.replay:
        condition &= Q(held_from__lt=turn.now)
    if not turn.switches.remember_agreements:
        condition &= ~Q(kind__in=AGREED)
    if not turn.switches.cross_session_recall:
        here = Reinforcement.objects.filter(message__session__in=[turn.session])
        condition &= Q(pk__in=here.values("memo"))
    return condition


def is_present(turn: Turn, person: int | None) -> bool:
    return person is None or person in present(turn)


def present(turn: Turn) -> list[int]:
    return [*(turn.readers.people or ()), *([turn.speaker.pk] if turn.speaker else ())]


def close_to(people: list[int] | Param) -> Q:
    """About one of them, or shared with them by name, as with a carer or a partner."""
    return about(people) | Q(audience__people__isnull=False)


def recallable_messages(turn: Turn, depth: Depth, *, other_sessions: bool) -> Q:
    places = Q(pk__in=[])
    if last := turn.history.recall_up_to:
        places = Q(session=turn.session, at__lte=last.at) & (Q(at__lt=last.at) | Q(pk__lte=last.pk))
    if depth.leaves_session and turn.switches.cross_session_recall:
        elsewhere = ~Q(session=turn.session) if turn.session else Q(pk__isnull=False)
        if not other_sessions:
            elsewhere &= Q(session__kind=Session.Kind.REFLECTION)
        places |= elsewhere
    condition = places & Q(role__in=(Role.USER, Role.ASSISTANT, Role.TOOL))
    if turn.request.replay:
        condition &= Q(at__lte=turn.now)
    if turn.message:
        condition &= ~Q(pk=turn.message.pk)
    if turn.switches.low_trust or not turn.switches.remember_agreements:
        anchors = Reinforcement.objects.filter(memo__in=vetoed_memos(turn), message__isnull=False)
        condition &= ~Q(pk__in=anchors.values("message"))
    return condition


def vetoed_memos(turn: Turn) -> MemoQuerySet:
    """Keeping these out would be no use if their messages, or themes from those, came in."""
    vetoed = Q() if turn.switches.remember_agreements else Q(kind__in=AGREED)
    if turn.switches.low_trust:
        vetoed |= Q(kind=Kind.NEED) | Q(fact_type=Memo.FactType.HEALTH)
    return Memo.objects.visible_to(turn.readers).filter(vetoed) if vetoed else Memo.objects.none()


def about(people: list[int] | Param) -> Q:
    return Q(person=None) | Q(AnyOf(F("person"), people))
