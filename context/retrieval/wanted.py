"""Fetches the memos that the moment or the playbook wants by kind and time, not by likeness."""

from collections.abc import Sequence

from django.db.models import Q

from context.candidates import Candidate, slot_of
from context.retrieval import scope
from context.retrieval.wants import Want
from context.turn import Turn
from memory.models import Memo
from playbooks.effects import Effects
from playbooks.selectors import wanted_memos

EACH_KIND = 20


def fetch_wanted(turn: Turn, wants: Sequence[Want]) -> list[Candidate]:
    """One query, however many wants there are."""
    if not wants:
        return []
    recallable = scope.usable_memos(turn.readers).filter(scope.recallable_memos(turn))
    latest = recallable.order_by("-last_reinforced_at", "-pk")
    first, *rest = (
        latest.filter(want.condition(turn.now), scope.subject_of(turn, want))[
            : max(EACH_KIND, want.limit)
        ]
        for want in dict.fromkeys(wants)
    )
    return [
        Candidate(memo, slot_of(memo)) for memo in (first.union(*rest, all=True) if rest else first)
    ]


def fetch_for_playbook(turn: Turn, effects: Effects) -> list[Candidate]:
    if not (effects.wanted or effects.probes):
        return []
    eligible = scope.usable_memos(turn.readers).filter(
        scope.recallable_memos(turn),
        scope.close_to(scope.present(turn)),
        ~Q(kind=Memo.Kind.BOUNDARY),
    )
    return [Candidate(memo, slot_of(memo)) for memo in wanted_memos(eligible, effects, turn.now)]
