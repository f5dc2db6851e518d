"""The records of a JSON array, or of the list that an object wraps."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from operations.importing.entries import Note
from operations.importing.reading.json_scanner import Scanner
from operations.importing.reading.text import Record, Text
from operations.importing.reading.wrappers import inherit, lists_of_rows, may_list_rows, page_notes


def document_records(text: Text) -> Iterator[Record | Note]:
    # An object's own fields, such as `session`, may stand after the list that they apply to, so a
    # scout reads each object first.
    with text.open() as stream, text.open() as ahead:
        scanner, scout = Scanner(stream), Scanner(ahead)
        unscouted = 0
        while scanner.peek():
            if scanner.peek() != "{":
                yield from scanner.items()
                unscouted += 1
                continue
            for _ in range(unscouted):
                deque(scout.items(), maxlen=0)
            unscouted = 0
            scout.start("an object")
            yield from _object_records(scanner, _outline(scout))


def members(text: Text) -> Iterator[tuple[str, Any]]:
    """The keys and values of one object. A list comes item by item, each under the list's key."""
    with text.open() as stream:
        scanner = Scanner(stream)
        while scanner.peek():
            for name in scanner.names():
                if scanner.peek() == "[":
                    yield from ((name, item) for _, item in scanner.items())
                else:
                    yield name, scanner.value()


def _outline(scanner: Scanner) -> dict[str, Any]:
    """An object, with only the first item of each list that may be long."""
    fields = {}
    for name in scanner.names():
        if may_list_rows(name) and scanner.peek() == "[":
            items = scanner.items()
            fields[name] = [item for _, item in islice(items, 1)]
            deque(items, maxlen=0)
        else:
            fields[name] = scanner.value()
    return fields


def _object_records(scanner: Scanner, outline: dict[str, Any]) -> Iterator[Record | Note]:
    if not (lists := lists_of_rows(outline)):
        yield scanner.next_place(), {name: scanner.value() for name in scanner.names()}
        return
    yield from page_notes(outline)
    for name in scanner.names():
        if scanner.peek() != "[":
            scanner.value()
        elif name in lists:
            yield from ((place, inherit(outline, name, item)) for place, item in scanner.items())
        else:
            deque(scanner.items(), maxlen=0)
