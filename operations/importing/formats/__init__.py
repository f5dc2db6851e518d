"""Tell what a file is from what it holds, whatever it is called."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from core.errors import Invalid
from operations.importing.entries import Entry, Note, Skipped
from operations.importing.formats import chatgpt, claude, mem0, rows, slack
from operations.importing.options import Options
from operations.importing.reading.archives import ArchiveMember
from operations.importing.reading.json_values import json_records, looks_like_json
from operations.importing.reading.names import columns
from operations.importing.reading.tables import table_records
from operations.importing.reading.text import Text
from operations.importing.reading.wrappers import inherit, is_claudes, lists_of_rows, page_notes

CONVERSATIONS_FILE = re.compile(r"conversations(-\d+)?\.json")
MAX_WRAPPERS = 3
# No Western word has this. Storing such text would be worse than stopping.
GARBLED = re.compile("[À-ÿ]{4}")
NOT_UNICODE = (
    "The file is not UTF-8, and was read as Windows-1252. That garbles any language but those of "
    "Western Europe: for another, name its --encoding."
)


def relevant(parts: list[ArchiveMember]) -> list[ArchiveMember]:
    """Of an archive or a folder, the files that hold the history."""
    if slack.is_export(parts):
        return parts
    parts = [part for part in parts if CONVERSATIONS_FILE.fullmatch(part.path.name)] or parts
    if not parts:
        raise Invalid(None, "It holds no JSON, JSON Lines or CSV file.")
    return sorted(parts, key=lambda part: part.path)


def entries(
    parts: list[ArchiveMember],
    options: Options,
    advance: Callable[[int], object] = lambda done: None,
) -> Iterator[Entry]:
    """`advance` is told how many bytes have been read."""
    if slack.is_export(parts):
        yield from slack.entries(parts, advance)
        return
    done = 0
    for part in parts:
        text = Text.of(part, options.encoding)
        if text.encoding == "cp1252" and not options.encoding:
            if any(map(GARBLED.search, text.lines())):
                raise Invalid(None, "The file is not UTF-8. Name its encoding with --encoding.")
            yield Note(NOT_UNICODE)
        text = replace(text, on_read=lambda read, before=done: advance(before + read))  # type: ignore[misc]
        yield from _file_entries(text, options, f"{part.path}, " if len(parts) > 1 else "")
        done += part.size


def _file_entries(text: Text, options: Options, file: str) -> Iterator[Entry]:
    with text.open() as stream:
        if not stream.read(2**16).strip():
            return
    for record in json_records(text) if looks_like_json(text) else table_records(text):
        if isinstance(record, Skipped):
            yield Skipped(file + record.place, record.cause)
        elif isinstance(record, Note):
            yield replace(record, place=record.place and file + record.place)
        else:
            yield from _record_entries(file + record[0], record[1], options)


def _record_entries(place: str, record: Any, options: Options, depth: int = 0) -> Iterator[Entry]:
    if not isinstance(record, dict):
        yield Skipped(place, "Expected an object.")
    elif depth < MAX_WRAPPERS and (lists := lists_of_rows(record)):
        yield from page_notes(record)
        items = (inherit(record, name, item) for name in lists for item in record[name])
        for number, item in enumerate(items, 1):
            yield from _record_entries(f"{place}, item {number}", item, options, depth + 1)
    elif is_claudes(record):
        yield from claude.entries(place, record, options)
    elif "mapping" in record and "text" not in columns(tuple(record)):
        yield from chatgpt.entries(place, record, options)
    elif columns(tuple(record)).keys() & {"text", "memory"} == {"memory"}:
        yield mem0.entry(place, record, options)
    else:
        yield from rows.entries(place, record, options)
