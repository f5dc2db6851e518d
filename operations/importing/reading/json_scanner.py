"""Walk JSON of any size, building one bounded value at a time."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from core.errors import Invalid, TooLarge
from operations.importing.reading.text import BAD_BYTES, RECORD_LIMIT, TOO_LONG, UNDECODED, Record

BLOCK = 2**16
#: A number, a word or an escape that ends this near the end of a block may go on in the next.
MARGIN = 16
BETWEEN_VALUES = re.compile(r"(?:[\s\ufeff]+|(?:```|//|#).*)*+")
#: Python's own decoder, since it takes what Python and JavaScript write: NaN, half an emoji.
DECODER = json.JSONDecoder(strict=False)


class Scanner:
    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.text, self.position = stream, "", 0
        self.place, self.numbers = "the start", count(1)
        self.gathered = self.lines_passed = 0

    def peek(self) -> str:
        """The next character that counts, or nothing at the end."""
        while True:
            gap = BETWEEN_VALUES.match(self.text, self.position)
            assert gap
            if gap.end() + MARGIN < len(self.text) or not self._read_on():
                self.position = gap.end()
                return self.text[self.position : self.position + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated")
                if (is_open or error.pos + MARGIN > len(self.text)) and self._read_on():
                    continue
                self.position = error.pos
                raise self._malformed(error.msg.removesuffix(" starting at")) from None
            except (ValueError, RecursionError):
                raise self._malformed("it is nested too deeply, or a number is too long") from None
            if end + MARGIN < len(self.text) or not self._read_on():
                break
        if UNDECODED.search(self.text, self.position, end):
            raise Invalid(self.place, BAD_BYTES)
        self.gathered += end - self.position
        if self.gathered > RECORD_LIMIT:
            raise TooLarge(self.place, TOO_LONG)
        self.position = end
        return value

    def items(self) -> Iterator[Record]:
        """The array that comes next."""
        for _ in self._elements("[", "]"):
            yield self.next_place(), self.value()

    def names(self) -> Iterator[str]:
        """The keys of the object that comes next. The caller reads the value of each."""
        for _ in self._elements("{", "}"):
            if not isinstance(name := self.value(), str):
                raise self._malformed("Expecting a name in double quotes")
            self._take(":")
            yield name

    def next_place(self) -> str:
        return self.start(f"item {next(self.numbers)}")

    def start(self, place: str) -> str:
        """What is read from here on is one record, and is held to the limit of one."""
        self.place, self.gathered = place, 0
        return place

    def _elements(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._malformed(f"Expecting {mark!r}")
        self.position += 1

    def _read_on(self) -> bool:
        """Doubles what is held, so that a long value is parsed only a few times over."""
        held = len(self.text) - self.position
        if held > RECORD_LIMIT + MARGIN:
            raise TooLarge(self.place, TOO_LONG)
        if more := self.stream.read(min(max(BLOCK, held), RECORD_LIMIT + MARGIN + 1 - held)):
            self.lines_passed += self.text.count("\n", 0, self.position)
            self.text, self.position = self.text[self.position :] + more, 0
        return bool(more)

    def _malformed(self, cause: str) -> Invalid:
        line = self.lines_passed + self.text.count("\n", 0, self.position) + 1
        where = f"on line {line}" if self.position < len(self.text) else "where the file ends"
        return Invalid(self.place, f"Malformed JSON {where}: {cause}.")
