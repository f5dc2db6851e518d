"""Tell a file's encoding, or say that it cannot be told."""

import codecs
import re
from typing import IO

import charset_normalizer

from core.errors import Invalid

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
WESTERN = "cp1252"
SAMPLE_BYTES = 2**16
# Bytes that are not valid in the encoding are read as these, so that only their rows are lost.
UNDECODED = re.compile("[\udc80-\udcff]")
# Other alphabets read as Western give runs of accents, or symbols inside words.
NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\W\d][¡-©«¬®-±³µ¶¸¹¼-¿×÷][a-z]|[\udc80-\udcff]")


def detect_encoding(stream: IO[bytes]) -> str:
    head = stream.read(4)
    if marked := next((name for mark, name in MARKS.items() if head.startswith(mark)), None):
        return marked
    if len(head) == 4 and b"\0\0" in (head[::2], head[1::2]):
        return "utf-16-le" if head[0] else "utf-16-be"
    sample = _lines_beyond_ascii(head, stream)
    text = sample.decode(errors="surrogateescape")
    broken = len(UNDECODED.findall(text))
    if broken <= sum(not character.isascii() for character in text) - broken:
        return "utf-8"
    return _legacy(sample)


def _lines_beyond_ascii(head: bytes, stream: IO[bytes]) -> bytes:
    sample = b""
    while len(sample) < SAMPLE_BYTES and (
        block := head + stream.read(2**20) + stream.readline(999)
    ):
        head = b""
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    return sample


def _legacy(sample: bytes) -> str:
    if b"\0" in sample[:1000]:
        raise Invalid(None, "This is not a text file.")
    western = sample.decode(WESTERN, errors="surrogateescape")
    matches = charset_normalizer.from_bytes(sample)
    best = matches.best()
    ours = next((match for match in matches if str(match) == western), None)
    outdone = best and ours and len(sample) > 1000 and best.coherence > ours.coherence + 0.05
    if NOT_WESTERN.search(western) or outdone:
        guess = f" It may be {best.encoding}." if best else ""
        raise Invalid(None, f"The file is not UTF-8.{guess} Name its encoding with --encoding.")
    return WESTERN
