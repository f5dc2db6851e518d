"""What an action does to the memo that survives it, in words."""

from copy import copy
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format

from memory.loops.timing import as_of
from memory.models import Memo
from operations.templatetags.cells import readers, rhythm


def gains_in_words(memo: Memo, gains: dict[str, Any]) -> list[str]:
    after = copy(memo)
    for name, value in gains.items():
        setattr(after, name, value)
    words = []
    if "pinned" in gains:
        words.append("It takes over the pin.")
    if "due_at" in gains:
        becomes = "becomes an open loop, due" if after.kind != memo.kind else "falls due"
        words.append(f"It {becomes} {due_in_words(after)}.")
    if "audience" in gains:
        words.append(f"It takes over the sharing, and is seen by {readers(after.audience)}.")
    if "expires_at" in gains:
        day = after.expires_at and date_format(after.expires_at, "j M Y")
        words.append(f"It expires on {day}." if day else "It no longer expires.")
    if "metadata" in gains:
        words.append("It takes over the metadata that it lacks.")
    return words


def due_in_words(memo: Memo) -> str:
    """In its person's time zone, as its words are."""
    due_at = as_of(memo, timezone.now()).due_at
    assert due_at
    day = f"on {date_format(due_at.astimezone(memo.zone), 'l j M Y, H:i e')}"
    return f"{day}, and repeats {rhythm(memo.repeat)}" if memo.repeat else day
