"""Objects that hold a list of rows: a request's body, a conversation, a page of results."""

from collections.abc import Iterator
from typing import Any

from core.errors import Invalid
from operations.exporting.tables import FORMAT
from operations.importing.entries import Note
from operations.importing.reading.names import NAMES, columns, folded

TURNS = frozenset(NAMES["lists"]["turns"])
LISTS = TURNS | frozenset(NAMES["lists"]["others"])
WHO = {"person", "speaker", "role"}
INHERITED = ("session", "person", "kind", "people", "at")
INSTEAD = {"date": "at", "time": "at", "speaker": "person"}


def may_list_rows(name: str) -> bool:
    return folded(name) in LISTS


def lists_of_rows(record: dict[str, Any]) -> list[str]:
    """Their names. A message may carry a list of its own, such as a tool's `results`."""
    if is_claudes(record):
        return []
    names = [n for n, value in record.items() if isinstance(value, list) and may_list_rows(n)]
    own = columns(tuple(record)).keys()
    if "text" not in own:
        return names
    # Text that is nobody's is a status or a preview, if what stands beside it is somebody's.
    return [] if own & WHO else [name for name in names if any(map(_is_said, record[name][:1]))]


def is_claudes(record: dict[str, Any]) -> bool:
    """Such a conversation is read whole, since its list holds abandoned branches too."""
    match record:
        case {"uuid": _, "chat_messages": [{"uuid": _, "sender": "human" | "assistant"} as m, *_]}:
            return "person" not in columns((*record, *m))
    return False


def page_notes(wrapper: dict[str, Any]) -> Iterator[Note]:
    for name, value in wrapper.items():
        if value and folded(name) in NAMES["lists"]["more"]:
            yield Note(
                f"The file is only one page of a longer list, since its {name[:50]!r} is set. "
                "Import the other pages too."
            )


def inherit(wrapper: dict[str, Any], name: str, item: Any) -> Any:
    """Who, where and when hold for each item that does not say. A conversation's id is where."""
    if wrapper.get("format") == FORMAT:
        raise Invalid(None, 'A Memotide export must begin with "format", and be imported alone.')
    if not isinstance(item, dict):
        return item
    names, own = columns(tuple(wrapper)), columns(tuple(item)).keys()
    shared = {field: wrapper[key] for field, key in names.items() if field in INHERITED}
    if "id" in names and folded(name) in TURNS and "text" in own:
        shared.setdefault("session", wrapper[names["id"]])
    said = {*own, *(INSTEAD[field] for field in own & INSTEAD)}
    return {field: value for field, value in shared.items() if field not in said} | item


def _is_said(item: Any) -> bool:
    fields = set(columns(tuple(item)) if isinstance(item, dict) else ())
    return "text" in fields and bool(fields & WHO)
