"""Read JSON one record at a time, be it JSON Lines or one document."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from operations.importing.entries import Note, Skipped
from operations.importing.reading.json_documents import document_records
from operations.importing.reading.text import BAD_BYTES, UNDECODED, Record, Text

DECORATION = ("```", "//", "#")
HEAD = 2**20
OPENING = re.compile(r'\s*(\{\s*("|}|$)|\[\s*([{\["\]]|$))')


def looks_like_json(text: Text) -> bool:
    lines = _head(text)
    return bool(lines) and bool(OPENING.match(lines[0]) or any(map(_is_object, lines[:5])))


def json_records(text: Text) -> Iterator[Record | Skipped | Note]:
    lines = _head(text)
    is_document = lines and OPENING.match(lines[0]) and not _is_object(lines[0])
    # A first line that is cut short, above whole objects, is one bad row and not a document.
    is_cut = is_document and lines[0].startswith('{"') and "[" not in lines[0].rstrip()[-2:]
    if is_document and not (is_cut and any(map(_is_object, lines[1:]))):
        return document_records(text)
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
    line = line.strip().removesuffix(",")
    return json.loads(line[:-9] + re.sub(r",\s*}$", "}", line[-9:]), strict=False)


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
