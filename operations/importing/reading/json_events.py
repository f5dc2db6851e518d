"""Parse JSON of any size, building one bounded value at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import count
from typing import IO, Any

import ijson

from core.errors import Invalid, TooLarge
from operations.importing.reading.text import BAD_BYTES, RECORD_LIMIT, TOO_LONG, Record, Text

Events = Iterator[tuple[str, Any]]

MAX_DEPTH = 100
BLOCK = 2**16
ABOVE = re.compile(r"\A(\s*(```|//|#).*\n)+")
BELOW = re.compile(r",?(?P<end>\s*\]\s*\}?|\s*\})\s*(```\s*)?\Z")


class Feed:
    """Gives ijson UTF-8, and stops it from gathering a record without end."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.gathered, self.place = stream, 0, "the start"
        self.ahead = ABOVE.sub("", stream.read(BLOCK))

    def read(self, size: int) -> bytes:
        if size == 0:  # ijson's way of asking whether we give bytes.
            return b""
        piece, self.ahead = self.ahead, self.stream.read(size)
        if len(self.ahead) < size:
            piece, self.ahead = piece + self.ahead, ""
            # A last comma and a code fence change no meaning.
            piece = piece[:-100] + BELOW.sub(r"\g<end>", piece[-100:])
        self.gathered += len(piece)
        if self.gathered > RECORD_LIMIT:
            raise TooLarge(self.place, TOO_LONG)
        return piece.encode(errors="surrogateescape")

    def start(self, place: str) -> str:
        self.gathered, self.place = 0, place
        return place


@contextmanager
def parsing(text: Text) -> Iterator[tuple[Events, Iterator[str]]]:
    with text.open() as stream:
        feed = Feed(stream)
        events = ijson.basic_parse(feed, multiple_values=True, buf_size=BLOCK)
        try:
            yield events, (feed.start(f"item {number}") for number in count(1))
        except (ijson.JSONError, UnicodeDecodeError) as error:
            cause = error.args[0] if isinstance(error, ijson.JSONError) else BAD_BYTES
            cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
            raise Invalid(feed.place, f"Malformed JSON: {cause.splitlines()[0]}") from None


def items(events: Events, places: Iterator[str]) -> Iterator[Record]:
    while (first := next(events))[0] != "end_array":
        yield next(places), value_from(first, events)


def value_from(first: tuple[str, Any], events: Events) -> Any:
    builder, depth, (event, value) = ijson.ObjectBuilder(), 0, first
    while True:
        builder.event(event, float(value) if isinstance(value, Decimal) else value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth == 0:
            return builder.value
        if depth > MAX_DEPTH:
            raise ijson.JSONError("it is nested too deeply.")
        event, value = next(events)
