"""Takes from a ranking what would fill a prompt, each message with the turns around it."""

from collections.abc import Sequence
from dataclasses import replace

from memory.search.pool import PoolRow
from memory.search.ranking import Ranked

# Past the limit, a match weaker than this is not worth loading.
LEAST_SCORE = 1.5
# What a message takes of the room, in terms: a long one is cut, and each has its speaker's name.
LONGEST, OVERHEAD = 20, 4
# The best hits get both their neighbours. Of the rest, only a short answer gets its question.
WITH_NEIGHBOURS, SHORT = 6, 8


def fill(ranking: Sequence[Ranked], *, limit: int, room: int) -> list[Ranked]:
    rows = {entry.candidate.id: entry for entry in ranking}
    following = {entry.candidate.previous_id: entry for entry in ranking}
    taken: list[Ranked] = []
    for place, entry in enumerate(ranking):
        row = entry.candidate
        if place >= limit and (room <= 0 or entry.score < LEAST_SCORE):
            break
        room -= min(row.length, LONGEST) + OVERHEAD
        before, after = rows.get(row.previous_id or 0), following.get(row.id)
        # People send one thought in two messages, so the other's turn may be the next but one.
        if before and _same_speaker(before.candidate, row):
            before = rows.get(before.candidate.previous_id or 0)
        if after and _same_speaker(after.candidate, row):
            after = following.get(after.candidate.id)
        if place >= WITH_NEIGHBOURS:
            after = None
            before = before if before and before.candidate.asks and row.length <= SHORT else None
        taken.append(replace(entry, before=_others(before, row), after=_others(after, row)))
    return taken


def _others(turn: Ranked | None, row: PoolRow) -> Ranked | None:
    return turn if turn and not _same_speaker(turn.candidate, row) else None


def _same_speaker(one: PoolRow, other: PoolRow) -> bool:
    return (one.speaker_id, one.by_assistant) == (other.speaker_id, other.by_assistant)
