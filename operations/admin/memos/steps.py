"""The changes to a memo that take one click, on its page or on several in the list."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.db import transaction

from memory import services
from memory.models import Memo
from memory.services.update_memo import locked


class Step(NamedTuple):
    service: Callable[..., Memo]
    label: str
    #: What was done, with a place for "the memo" or "2 memos".
    outcome: str


STEPS = {
    "pin": Step(partial(services.update_memo, pinned=True), "Pin", "Pinned {}."),
    "unpin": Step(partial(services.update_memo, pinned=False), "Unpin", "Unpinned {}."),
    "archive": Step(services.archive_memo, "Archive", "Archived {}."),
    "restore": Step(services.restore_memo, "Restore", "Restored {}."),
    "undo": Step(
        services.undo_supersession, "Undo the supersession", "Undid the supersession of {}."
    ),
}


@transaction.atomic
def take_step(step: Step, memo: Memo, operator: str) -> str:
    """The outcome of what really changed, which is empty if nothing did."""
    before = locked(memo)
    after = step.service(memo=memo, operator=operator)
    names = ("status", "pinned", "retired_at", "expires_at")
    if all(getattr(before, name) == getattr(after, name) for name in names):
        return ""
    if step is STEPS["pin"] and before.status != after.status:
        return "Restored and pinned {}."
    return step.outcome
