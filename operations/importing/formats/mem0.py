"""One of the memories that mem0's `get_all` returns."""

from typing import Any

from operations.importing.entries import Entry, Remembered, Skipped
from operations.importing.formats.rows import tidy_id
from operations.importing.options import Options

KEPT = ("agent_id", "run_id", "app_id", "actor_id", "categories")


def entry(place: str, memory: dict[str, Any], options: Options) -> Entry:
    if not (person := tidy_id(memory.get("user_id") or memory.get("person") or options.person)):
        return Skipped(place, "It has no user_id. Say whose it is with --person.")
    metadata = memory.get("metadata") or {}
    if isinstance(metadata, dict):
        metadata = {key: memory[key] for key in KEPT if memory.get(key)} | metadata
    fields = {
        "id": tidy_id(memory.get("id") or None),
        "person": person,
        "text": memory["memory"],
        # mem0 rewrites a memory in place, so its text dates from the last update.
        "at": memory.get("updated_at") or memory.get("created_at") or None,
        "metadata": metadata,
    }
    return Remembered(place, fields)
