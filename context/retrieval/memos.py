"""Fetches the memos that a turn needs by kind and time, not by likeness, in one query."""

from collections.abc import Sequence

from django.db.models import Case, Q, QuerySet, Value, When

from context.candidates import Candidate, Reason, slot_of
from context.intent import Depth
from context.retrieval import scope
from context.retrieval.wants import Want
from context.turn import Turn
from memory.models import Memo
from playbooks.effects import Effects
from playbooks.selectors import wanted_memos

EACH_KIND = 20
MAX_STANDING = 200


def fetch_memos(turn: Turn, depth: Depth, wants: Sequence[Want]) -> list[Candidate]:
    usable = scope.usable_memos(turn)
    standing, due = scope.standing(turn), scope.due(turn)
    parts = [usable.filter(standing).order_by("-importance", "-last_reinforced_at")[:MAX_STANDING]]
    if depth.leaves_session:
        recallable = usable.filter(scope.recallable_memos(turn))
        parts.append(recallable.filter(due).order_by("-due_at")[:EACH_KIND])
        parts += [_wanted(turn, recallable, want) for want in dict.fromkeys(wants)]
    reason = Case(
        When(standing, then=Value(Reason.STANDING.value)),
        When(due, then=Value(Reason.DUE.value)),
        default=Value(Reason.IRRELEVANT.value),
    )
    first, *rest = (part.values("pk") for part in parts)
    memos = _loaded(Memo.objects.filter(pk__in=first.union(*rest, all=True) if rest else first))
    return [_candidate(memo, Reason(memo.reason)) for memo in memos.annotate(reason=reason)]


def fetch_for_playbook(turn: Turn, effects: Effects) -> list[Candidate]:
    if not (effects.wanted or effects.probes):
        return []
    eligible = scope.usable_memos(turn).filter(
        scope.recallable_memos(turn),
        Q(person=turn.speaker) | Q(audience__people__isnull=False),
        ~Q(kind=Memo.Kind.BOUNDARY),
    )
    return [_candidate(memo) for memo in wanted_memos(_loaded(eligible), effects, turn.now)]


def _wanted(turn: Turn, memos: QuerySet[Memo], want: Want) -> QuerySet[Memo]:
    wanted = memos.filter(want.condition(turn.now), scope.subject_of(turn, want))
    return wanted.order_by("-last_reinforced_at", "-pk")[: max(EACH_KIND, want.limit)]


def _loaded(memos: QuerySet[Memo]) -> QuerySet[Memo]:
    return memos.select_related("person", "audience").order_by("pk")


def _candidate(memo: Memo, reason: Reason = Reason.IRRELEVANT) -> Candidate:
    return Candidate(memo, slot_of(memo), reason=reason, kept=reason != Reason.IRRELEVANT)
