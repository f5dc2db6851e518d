"""The records of a JSON array, or of the list that an object wraps."""

from collections.abc import Iterator
from typing import Any

from core.errors import Invalid
from operations.exporting.tables import FORMAT
from operations.importing.reading.json_events import Events, items, parsing, value_from
from operations.importing.reading.names import columns
from operations.importing.reading.text import Record, Text

WRAPPERS = ("results", "memories", "messages", "conversations", "data")
INHERITED = ("session", "person", "kind", "people", "at")
INSTEAD = {"date": "at", "time": "at", "speaker": "person"}


def document_records(text: Text, *, is_object: bool) -> Iterator[Record]:
    # An object's own fields, such as `session`, may stand after the list that they apply to.
    shared = [fields for _, fields in _walk(text, None)] if is_object else []
    yield from _walk(text, shared)


def _walk(text: Text, shared: list[dict[str, Any]] | None) -> Iterator[Record]:
    """The records or, with `shared` None, only the fields that stand beside each wrapped list."""
    beside = None if shared is None else iter(shared)
    with parsing(text) as (events, places):
        for event, _ in events:
            if event == "start_array":
                yield from (item for item in items(events, places) if beside)
            elif event == "start_map":
                yield from _object(events, places, beside)


def _object(
    events: Events, places: Iterator[str], beside: Iterator[dict[str, Any]] | None
) -> Iterator[Record]:
    fields: dict[str, Any] = {}
    outer = None
    for event, key in events:
        if event == "end_map":
            break
        first = next(events)
        if key not in WRAPPERS or first[0] != "start_array":
            fields[key] = value_from(first, events)
            continue
        fields[key] = None
        if outer is None:
            outer = next(beside) if beside else {}
        for place, item in items(events, places):
            if beside:
                yield place, inherit(outer, item)
    if beside is None and outer is not None:
        yield "", fields
    elif beside and outer is None:
        yield next(places), fields


def inherit(wrapper: dict[str, Any], item: Any) -> Any:
    """Who, where and when hold for each item that does not say. A conversation's id is where."""
    if wrapper.get("format") == FORMAT:
        raise Invalid(None, 'A Memotide export must begin with "format", and be imported alone.')
    if not isinstance(item, dict):
        return item
    names, own = columns(tuple(wrapper)), columns(tuple(item)).keys()
    shared = {field: wrapper[name] for field, name in names.items() if field in INHERITED}
    if "id" in names and "messages" in wrapper:
        shared.setdefault("session", wrapper[names["id"]])
    said = {*own, *(INSTEAD[field] for field in own & INSTEAD)}
    return {field: value for field, value in shared.items() if field not in said} | item


def members(text: Text) -> Iterator[tuple[str, Any]]:
    """The keys and values of one object. A list comes item by item, each under the list's key."""
    with parsing(text) as (events, places):
        for event, key in events:
            if event == "map_key" and (first := next(events))[0] == "start_array":
                yield from ((key, item) for _, item in items(events, places))
            elif event == "map_key":
                yield key, value_from(first, events)
