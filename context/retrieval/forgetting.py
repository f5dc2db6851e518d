"""What will come of a request to forget, so that the assistant promises neither more nor less."""

from enum import StrEnum

from context.turn.turn import Turn
from core.errors import Unavailable
from memory.evolution.changes.passages import passages_of, turns_of
from memory.forgetting.requests import needs_review, request_in
from memory.inference.cues import has_forgetting_cue
from memory.inference.passages import TURNS
from memory.models import Memo

#: A longer text is read only by the worker, so that it cannot hold up a turn.
LONGEST = 600


class Forgetting(StrEnum):
    OFF = "off"
    DELETES = "deletes"
    REVIEW = "review"
    SWEEPING = "sweeping"
    #: No memo that the readers may see matches it.
    NO_MEMO = "no_memo"


def forgetting_for(turn: Turn) -> Forgetting | None:
    if not turn.speaker or len(turn.text) > LONGEST or not has_forgetting_cue(turn.text):
        return None
    earlier = turn.history.recent[:TURNS][::-1]
    request = request_in(passages_of(turn.text, turns_of(earlier, turn.speaker.pk)), earlier)
    if request is None:
        return None
    if not turn.workspace.policy.memos.forget_on_request:
        return Forgetting.OFF
    if request.is_sweeping:
        return Forgetting.SWEEPING
    own = Memo.objects.visible_to(turn.readers).filter(person=turn.speaker)
    try:
        memos = request.memos_among(own.in_scope(turn.readers.scope))
    except Unavailable:
        return Forgetting.NO_MEMO
    if any(map(needs_review, memos)):
        return Forgetting.REVIEW
    return Forgetting.DELETES if memos else Forgetting.NO_MEMO
