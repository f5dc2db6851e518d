"""Read CSV as spreadsheets save it: any separator, and whatever stands above the header."""

import ast
import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee
from typing import Any

from core.errors import Invalid
from operations.importing.entries import Note, Skipped
from operations.importing.reading.names import NAMES, field_named
from operations.importing.reading.text import BAD_BYTES, RECORD_LIMIT, UNDECODED, Record, Text

SEPARATORS = ",;\t|"
# Programs that write these often quote nothing, so a text's own quotation mark can open a cell.
OFTEN_UNQUOTED = "\t|"
LOOK_LIKE_ROWS = "They were read as one row with a quoted cell, though each looks like a row."
NOT_QUOTING = "A quotation mark that opens a cell was read as part of its text."
HEADER_WITHIN = 50
OBJECTS = ("metadata", "emotion", "reactions", "people")
OWNERS = ("session", "person", "speaker")
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")
WHOLE = re.compile(r"\d+\.0")
LONGEST_LITERAL = 2**16


def table_records(text: Text) -> Iterator[Record | Skipped | Note]:
    csv.field_size_limit(RECORD_LIMIT)
    first, separator, header = _find_header(text)
    first += 1
    for lines, cells in _rows(islice(text.lines(), first - 1, None), separator):
        last = first + len(lines) - 1
        place = f"line {first}" if last == first else f"lines {first}-{last}"
        rows = {place: cells}
        if len(lines) > 1 or isinstance(cells, csv.Error):
            apart = [line.removesuffix("\n").split(separator) for line in lines]
            if separator in OFTEN_UNQUOTED and _fit_better(apart, cells, header):
                yield Note(NOT_QUOTING)
                rows = {f"line {number}": row for number, row in enumerate(apart, first)}
            elif isinstance(cells, list) and _are_rows(apart, header):
                yield Note(LOOK_LIKE_ROWS, place)
        for place, row in rows.items():
            if isinstance(row, csv.Error):
                yield Skipped(place, f"Its quotes do not pair up ({row}).")
            elif "".join(row).strip() not in ("", "```") and _stripped(row) != header:
                yield _record(place, header, row)
        first = last + 1


def _rows(
    lines: Iterator[str], separator: str
) -> Iterator[tuple[list[str], list[str] | csv.Error]]:
    """Each row's lines, with its cells or with why it has none."""
    lines, behind = tee(lines)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        done = rows.line_num
        try:
            cells: list[str] | csv.Error = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        yield list(islice(behind, rows.line_num - done)), cells


def _are_rows(lines: list[list[str]], header: list[str]) -> bool:
    """Whether each line reaches the column of the text, and goes no further than the header."""
    text = max(n for n, name in enumerate(header, 1) if field_named(name) in ("text", "memory"))
    filled = (cells for cells in lines if "".join(cells).strip())
    return all(max(text, 2) <= len(cells) <= len(header) for cells in filled)


def _fit_better(lines: list[list[str]], cells: list[str] | csv.Error, header: list[str]) -> bool:
    """A line break in a quoted cell leaves lines that are short of the row that they make up."""
    is_whole = isinstance(cells, list) and len(cells) == len(header)
    are_short = any(len(line) < len(header) for line in lines if "".join(line).strip())
    return _are_rows(lines, header) and not (is_whole and are_short)


def _find_header(text: Text) -> tuple[int, str, list[str]]:
    """The first of the lines that name the most known columns, a text among them."""
    best, found = 0, None
    for number, line in enumerate(islice(text.lines(), HEADER_WITHIN), 1):
        for separator in SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            fields = {field_named(cell) for cell in cells} - {None}
            if fields & {"text", "memory"} and len(fields) > best:
                best, found = len(fields), (number, separator, _stripped(cells))
    if found is None:
        raise Invalid(
            None,
            "The file is neither JSON nor a table with a column named text, content or message "
            f"in its first {HEADER_WITHIN} lines.",
        )
    named = [name for name in found[2] if field_named(name)]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise Invalid(f"line {found[0]}", f"Two columns are named {twice!r}.")
    return found


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _record(place: str, header: list[str], cells: list[str]) -> Record | Skipped:
    width = max(index for index, name in enumerate(header, 1) if name)
    if any(_stripped(cells[width:])):
        return Skipped(place, "It has more cells than the header. Quote text that has a separator.")
    if UNDECODED.search("".join(cells)):
        return Skipped(place, BAD_BYTES)
    for name, cell in zip(header, _stripped(cells), strict=False):
        # Long ids that differ only in their last digits would become one person or session.
        if field_named(name) in (*OWNERS, "id") and ROUNDED.fullmatch(cell):
            return Skipped(place, f"{name}: A spreadsheet rounded it to {cell}. Save it as text.")
    cells += [""] * (width - len(cells))
    return place, {
        name: _cell(name, cell) for name, cell in zip(header, cells, strict=False) if name
    }


def _cell(name: str, cell: str) -> Any:
    field, value = field_named(name), cell.strip()
    if field not in ("text", "memory") and value in NAMES["missing"]:
        return None
    if field in OWNERS and WHOLE.fullmatch(value):  # pandas, in a column that has gaps.
        return value.removesuffix(".0")
    return _object(value) if field in OBJECTS and value.startswith(("{", "[")) else cell


def _object(cell: str) -> Any:
    """JSON, or a dict or a list as Python prints it."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return json.loads(json.dumps(ast.literal_eval(cell[:LONGEST_LITERAL])))
    return cell
