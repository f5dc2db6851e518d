import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from core.errors import TooLarge
from operations.importing.reading.archives import Metered, Part
from operations.importing.reading.encodings import detect_encoding

#: A place in the file, and what stands there.
Record = tuple[str, Any]

BAD_BYTES = "It has bytes that are not valid in the file's encoding. See --encoding."
#: The most characters in one line, or in one item of a JSON array. It is what bounds memory.
RECORD_LIMIT = 32 * 2**20
TOO_LONG = f"it is over the limit of {RECORD_LIMIT // 2**20} MB for one record."


@dataclass(frozen=True)
class Text:
    """A part as text, with one kind of line end and no byte-order mark."""

    part: Part
    encoding: str
    on_read: Callable[[int], object] = lambda position: None

    @classmethod
    def of(cls, part: Part, encoding: str | None = None) -> "Text":
        with part.open() as stream:
            return cls(part, encoding or detect_encoding(stream))

    def open(self) -> IO[str]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        stream = io.BufferedReader(Metered(self.part.open(), self.on_read))
        return io.TextIOWrapper(stream, encoding, errors="surrogateescape")

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(RECORD_LIMIT + 1), ""), 1):
                if len(line) > RECORD_LIMIT:
                    raise TooLarge(f"line {number}", TOO_LONG)
                # Files that were joined end to end have a mark at each seam.
                yield line.removeprefix("\ufeff")
