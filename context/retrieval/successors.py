"""Follows what has been superseded to what holds now.

"What car do I drive?" matches "I drive a Corolla", and shares no word with "sold it, got a Leaf".
"""

from collections.abc import Sequence
from dataclasses import replace

from django.db import connection

from context.retrieval import recallable
from context.turn.turn import Turn
from memory.models import Memo
from memory.search import Hit

# UNION, unlike UNION ALL, ends even if the chain should loop.
CHAIN_ENDS = """
    WITH RECURSIVE chain (is_memo, origin, id) AS (
        SELECT true, id, id FROM unnest(%(memos)s::bigint[]) id
        UNION
        SELECT false, message_id, memo_id FROM memory_reinforcement r
        JOIN memory_memo m ON m.id = r.memo_id AND m.superseded_by_id IS NOT NULL
        WHERE message_id = ANY(%(messages)s::bigint[])
        UNION
        SELECT is_memo, origin, superseded_by_id FROM chain JOIN memory_memo USING (id)
        WHERE superseded_by_id IS NOT NULL
    )
    SELECT is_memo, origin, id FROM chain
"""


def with_successors(turn: Turn, hits: Sequence[Hit]) -> list[Hit]:
    """A successor takes the place of a superseded memo, and joins an outdated message."""
    current = [hit for hit in hits if not _is_superseded(hit)]
    ended = {
        (isinstance(hit.item, Memo), hit.item.pk): hit
        for hit in hits
        if hit.outdated or _is_superseded(hit)
    }
    if not ended:
        return current
    memos = [pk for is_memo, pk in ended if is_memo]
    messages = [pk for is_memo, pk in ended if not is_memo]
    with connection.cursor() as cursor:
        cursor.execute(CHAIN_ENDS, {"memos": memos, "messages": messages})
        chains = cursor.fetchall()
    usable = recallable.usable_memos(turn.readers).filter(recallable.recallable_memos(turn))
    active = usable.in_bulk({pk for _, _, pk in chains})
    return current + [
        replace(ended[is_memo, origin], item=active[pk], outdated=False, before=None, after=None)
        for is_memo, origin, pk in chains
        if pk in active
    ]


def _is_superseded(hit: Hit) -> bool:
    return isinstance(hit.item, Memo) and hit.item.status == Memo.Status.SUPERSEDED
