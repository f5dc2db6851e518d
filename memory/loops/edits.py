"""A loop that is reworded by hand falls due when its new words say."""

from datetime import datetime
from typing import Any

from memory.capture.dates.due import schedule_of, times_in
from memory.capture.dates.mentions import find_mentions
from memory.loops.timing import DATED_CHARACTERS, as_of
from memory.models import Memo


def schedule_after(memo: Memo, text: str, now: datetime) -> dict[str, Any]:
    """The `due_at` and `repeat` to change. A day or an hour that the edit left alone stays."""
    at = now.astimezone(memo.zone)
    before, after = memo.text[:DATED_CHARACTERS], text[:DATED_CHARACTERS]
    old, new = schedule_of(before, at), schedule_of(after, at)
    if new == old or not new.due_at:
        return {}
    current = as_of(memo, now).due_at
    if old.repeat or new.repeat or not current:
        return new._asdict()
    current, due = current.astimezone(memo.zone), new.due_at
    were, are = (find_mentions(words, at.date(), memo.kind) for words in (before, after))
    # "Tomorrow" meant the day after it was said, which is not the day after the edit.
    same_day = not are or [m.period.first for m in were] == [m.period.first for m in are]
    clock = due if times_in(after, are) or not are else current
    return {"due_at": datetime.combine((current if same_day else due).date(), clock.timetz())}
