"""Read JSON one record at a time, be it a line, an item of an array, or in a wrapping object."""

import json
import re
from collections.abc import Iterator
from itertools import count, islice
from typing import IO, Any

import ijson

from core.errors import Invalid, TooLarge
from operations.importing.entries import Skipped
from operations.importing.reading.encodings import UNDECODED
from operations.importing.reading.text import RECORD_LIMIT, TOO_LONG, Text

Record = tuple[str, Any]
Events = Iterator[tuple[str, Any]]

WRAPPERS = ("results", "memories", "messages", "conversations", "data")
DECORATION = ("```", "//", "#")
BAD_BYTES = "It has bytes that are not valid in the file's encoding. See --encoding."
MAX_DEPTH = 100
HEAD = 2**20
OPENING = re.compile(r'\s*(\{\s*("|}|$)|\[\s*([{\["\]]|$))')
ABOVE = re.compile(r"\A(\s*(```|//|#).*\n)+")
BELOW = re.compile(r",?(?P<end>\s*\]\s*\}?|\s*\})\s*(```\s*)?\Z")


def looks_like_json(text: Text) -> bool:
    lines = _head(text)
    return bool(lines) and bool(OPENING.match(lines[0]) or any(map(_is_object, lines[:5])))


def json_records(text: Text) -> Iterator[Record | Skipped]:
    lines = _head(text)
    is_document = lines and OPENING.match(lines[0]) and not _is_object(lines[0])
    # A first line that is cut short, above whole objects, is one bad row and not a document.
    is_cut = is_document and lines[0].startswith('{"') and "[" not in lines[0].rstrip()[-2:]
    if is_document and not (is_cut and any(map(_is_object, lines[1:]))):
        return _document(text)
    return _lines(text)


def _head(text: Text) -> list[str]:
    with text.open() as stream:
        lines = stream.read(HEAD).split("\n")
    return list(islice(filter(_is_content, lines), 20))


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(DECORATION)


def _is_object(line: str) -> bool:
    try:
        return isinstance(_parse(line), dict)
    except (ValueError, RecursionError):
        return False


def _parse(line: str) -> Any:
    return json.loads(line.strip().removesuffix(","), strict=False)


def _lines(text: Text) -> Iterator[Record | Skipped]:
    for number, line in enumerate(text.lines(), 1):
        if not _is_content(line):
            continue
        place = f"line {number}"
        try:
            yield Skipped(place, BAD_BYTES) if UNDECODED.search(line) else (place, _parse(line))
        except json.JSONDecodeError as error:
            yield Skipped(place, f"Malformed JSON at column {error.colno}: {error.msg}.")
        except (ValueError, RecursionError):
            yield Skipped(
                place, "Malformed JSON: it is nested too deeply, or a number is too long."
            )


class Feed:
    """Gives ijson UTF-8, and stops it from gathering a record without end."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.gathered, self.place = stream, 0, "the start"
        self.ahead = ABOVE.sub("", stream.read(HEAD))

    def read(self, size: int) -> bytes:
        if size == 0:  # ijson's way of asking whether we give bytes.
            return b""
        piece, self.ahead = self.ahead, self.stream.read(size)
        if not self.ahead:  # A last comma and a code fence change no meaning.
            piece = piece[:-100] + BELOW.sub(r"\g<end>", piece[-100:])
        self.gathered += len(piece)
        if self.gathered > RECORD_LIMIT:
            raise TooLarge(self.place, TOO_LONG)
        return piece.encode(errors="surrogateescape")

    def start(self, place: str) -> str:
        self.gathered, self.place = 0, place
        return place


def _document(text: Text) -> Iterator[Record]:
    # An object's own fields, such as `session`, may stand after the list that they apply to.
    shared = [fields for _, fields in _walk(text, None)] if _head(text)[0].strip()[0] == "{" else []
    yield from _walk(text, shared)


def _walk(text: Text, shared: list[dict[str, Any]] | None) -> Iterator[Record]:
    """The records or, with `shared` None, only the fields that stand beside each wrapped list."""
    with text.open() as stream:
        feed = Feed(stream)
        events = ijson.basic_parse(feed, multiple_values=True, use_float=True, buf_size=2**20)
        places, beside = (feed.start(f"item {n}") for n in count(1)), iter(shared or ())
        try:
            for event, _ in events:
                if event == "start_array":
                    yield from (item for item in _items(events, places) if shared is not None)
                elif event == "start_map":
                    yield from _object(events, places, beside if shared is not None else None)
        except (ijson.JSONError, UnicodeDecodeError) as error:
            cause = error.args[0] if isinstance(error, ijson.JSONError) else BAD_BYTES
            cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
            raise Invalid(feed.place, f"Malformed JSON: {cause.splitlines()[0]}") from None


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
            fields[key] = _value(first, events)
            continue
        if outer is None:
            outer = next(beside) if beside else {}
        for place, item in _items(events, places):
            if beside:
                yield place, inherit(outer, item)
    if beside is None and outer is not None:
        yield "", fields
    elif beside and outer is None:
        yield next(places), fields


def inherit(wrapper: dict[str, Any], item: Any) -> Any:
    """A wrapper's id and metadata are its own. Who and where are also its items'."""
    own = ("id", "metadata", *WRAPPERS)
    shared = {key: value for key, value in wrapper.items() if key not in own}
    if "id" in wrapper and "messages" in wrapper:
        shared = {"conversation": wrapper["id"]} | shared
    return shared | item if isinstance(item, dict) else item


def _items(events: Events, places: Iterator[str]) -> Iterator[Record]:
    while (first := next(events))[0] != "end_array":
        yield next(places), _value(first, events)


def _value(first: tuple[str, Any], events: Events) -> Any:
    builder, depth, (event, value) = ijson.ObjectBuilder(), 0, first
    while True:
        builder.event(event, value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth == 0:
            return builder.value
        if depth > MAX_DEPTH:
            raise ijson.JSONError("it is nested too deeply.")
        event, value = next(events)
