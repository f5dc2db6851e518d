import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

import chardet

from core.errors import Invalid, TooLarge
from operations.importing.reading.archives import ArchiveMember, Metered

#: A place in the file, and what stands there.
Record = tuple[str, Any]

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
BEYOND_ASCII = re.compile(rb"^.?\0|[\x80-\xff]", re.DOTALL)
SAMPLE_BYTES = 16
# Bytes that are not valid in the encoding are read as these, so that only their rows are lost.
UNDECODED = re.compile("[\udc80-\udcff]")
BAD_BYTES = "It has bytes that are not valid in the file's encoding. See --encoding."
#: The most characters in one line, or in one item of a JSON array. It is what bounds memory.
RECORD_LIMIT = 32 * 2**20
TOO_LONG = f"it is over the limit of {RECORD_LIMIT // 2**20} MB for one record."


@dataclass(frozen=True)
class Text:
    """A part as text, with one kind of line end and no byte-order mark."""

    part: ArchiveMember
    encoding: str
    on_read: Callable[[int], object] = lambda position: None

    @classmethod
    def of(cls, part: ArchiveMember, encoding: str | None = None) -> "Text":
        encoding = encoding or chardet.detect(
            _sample(part), include_encodings=ENCODINGS, compat_names=False
        ).get("encoding")
        if encoding is None:
            raise Invalid(None, "This is not a text file. If it is, name its --encoding.")
        return cls(part, encoding)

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


def _sample(part: ArchiveMember) -> bytes:
    """Where the file stops being ASCII. A longer sample could take in a damaged row."""
    with part.open() as stream:
        while block := stream.read(2**20):
            if found := BEYOND_ASCII.search(block):
                return (block + stream.read(SAMPLE_BYTES))[found.start() // 4 * 4 :][:SAMPLE_BYTES]
    return b""
