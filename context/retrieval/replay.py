"""A replayed turn knows nothing that was said after it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from django.db.models import Count, Max

from context.retrieval.candidates import Candidate
from context.turn.turn import Turn
from memory.models import Reinforcement


def as_known_then(turn: Turn, candidates: Iterable[Candidate]) -> list[Candidate]:
    """A memo that has been repeated since gets the date and the count that it had."""
    candidates = list(candidates)
    memos = [candidate.item.pk for candidate in candidates if candidate.is_memo]
    earlier = Reinforcement.objects.filter(memo__in=memos, said_at__lt=turn.now)
    rows = earlier.order_by().values_list("memo").annotate(Max("said_at"), Count("pk"))
    said = {memo: (last, count) for memo, last, count in rows}
    known = []
    for candidate in candidates:
        if not candidate.is_memo:
            known.append(candidate)
        elif candidate.memo.held_from < turn.now:
            memo = copy(candidate.memo)
            if memo.last_reinforced_at >= turn.now:
                then = said.get(memo.pk, (memo.held_from, 1))
                memo.last_reinforced_at, memo.reinforcement_count = then
            known.append(replace(candidate, item=memo))
    return known
