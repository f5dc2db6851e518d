"""Answers "what do you know about me?", which shares no word with what is known."""

from context.retrieval import recallable
from context.retrieval.candidates import Candidate, Reason, Slot
from context.turn.turn import Turn
from memory.models import Memo
from memory.overview import most_telling


def fetch_overview(turn: Turn) -> list[Candidate]:
    """The memos of the speaker's overview, as far as this turn may recall them."""
    memos = recallable.usable_memos(turn.readers).filter(
        recallable.recallable_memos(turn), person=turn.speaker
    )
    known = memos.exclude(kind=Memo.Kind.OPEN_LOOP).exclude(state=Memo.State.DONE)
    return [
        Candidate(memo, Slot.MEMO, reason=Reason.OVERVIEW, kept=True)
        for memo in most_telling(known, turn.max_memos)
    ]
