import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from core.errors import Invalid
from core.text import storable
from operations.exporting.tables import FORMAT, TABLES, VERSION, Table
from operations.importing.reading.json_documents import members
from operations.importing.reading.text import Text

Record = dict[str, Any]

MARK = re.compile(rf'\s*\{{\s*"format"\s*:\s*"{FORMAT}"')
BY_NAME = {table.name: table for table in TABLES}
BATCH_ROWS = 500
BATCH_CHARACTERS = 2**20


def is_export(text: Text) -> bool:
    with text.open() as stream:
        return bool(MARK.match(stream.read(200)))


@dataclass
class Document:
    text: Text
    header: Record = field(default_factory=dict)

    def batches(self) -> Iterator[tuple[Table, list[Record]]]:
        """The header is filled in on the way."""
        table, batch, characters = TABLES[0], list[Record](), 0
        for name, value in members(self.text):
            if name not in BY_NAME:
                self.header[name] = value
                continue
            self._check_version()
            if not isinstance(value, dict):
                raise Invalid(name, "Expected a list of objects.")
            is_full = len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS
            if batch and (is_full or name != table.name):
                yield table, batch
                batch, characters = [], 0
            table = BY_NAME[name]
            try:
                characters += len(json.dumps(value, ensure_ascii=False, allow_nan=False))
                batch.append(storable(value))
            except (ValueError, RecursionError):
                raise Invalid(name, "A number is not finite, or it is nested too deeply.") from None
        self._check_version()
        if batch:
            yield table, batch

    def _check_version(self) -> None:
        if (version := self.header.get("version")) != VERSION:
            raise Invalid(
                "version", f"The export's is {version!r}, and this Memotide reads {VERSION}."
            )
