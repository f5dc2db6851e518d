"""A replayed turn knows nothing that was said after it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from django.db.models import Max

from context.retrieval.candidates import Candidate
from context.turn.turn import Turn
from memory.models import Reinforcement


def as_known_then(turn: Turn, candidates: Iterable[Candidate]) -> list[Candidate]:
    """A memo that has been repeated since gets the date that it had."""
    candidates = list(candidates)
    memos = [candidate.item.pk for candidate in candidates if candidate.is_memo]
    earlier = Reinforcement.objects.filter(memo__in=memos, said_at__lt=turn.now)
    last_said = dict(earlier.order_by().values_list("memo").annotate(Max("said_at")))
    known = []
    for candidate in candidates:
        if not candidate.is_memo:
            known.append(candidate)
        elif candidate.memo.held_from < turn.now:
            memo = copy(candidate.memo)
            memo.last_reinforced_at = last_said.get(memo.pk, memo.held_from)
            known.append(replace(candidate, item=memo))
    return known
