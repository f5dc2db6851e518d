"""One of the memories that mem0's `get_all` returns."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from operations.importing.entries import Entry, Remembered, Skipped
from operations.importing.formats.rows import is_blank, tidy_id
from operations.importing.options import Options
from operations.importing.reading.names import columns, folded

KEPT = ("agent_id", "run_id", "app_id", "actor_id", "categories")


def entry(place: str, record: dict[str, Any], options: Options) -> Entry:
    # mem0's Python client writes `user_id`, and its JavaScript client `userId`.
    memory = {folded(name): value for name, value in record.items() if not is_blank(value)}
    owner = memory.get("userid", memory.get(columns(tuple(memory)).get("person", "")))
    if (person := tidy_id(options.person if owner is None else owner)) is None:
        return Skipped(place, "It has no user_id. Say whose it is with --person.")
    metadata = memory.get("metadata") or {}
    if isinstance(metadata, dict):
        metadata = {key: memory[folded(key)] for key in KEPT if memory.get(folded(key))} | metadata
    fields = {
        "id": tidy_id(memory.get("id") or None),
        "person": person,
        "text": memory.get("memory", ""),
        # mem0 rewrites a memory in place, so its text dates from the last update.
        "at": memory.get("updatedat") or memory.get("createdat"),
        "metadata": metadata,
    }
    if last_day := memory.get("expirationdate"):
        fields["expires_at"] = _end_of(last_day)
    return Remembered(place, fields)


def _end_of(day: Any) -> Any:
    """mem0 keeps a memory all through its last day, in UTC."""
    with suppress(TypeError, ValueError, OverflowError):
        return datetime.combine(date.fromisoformat(day) + timedelta(days=1), time(), UTC)
    return day
