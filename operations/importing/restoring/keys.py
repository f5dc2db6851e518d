"""Give each record its new primary key up front, so that it can be referred to before it exists."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from core.errors import Invalid

RESERVE = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s) ORDER BY 1"


class Keys:
    """On disk, since an export may hold millions of records."""

    def __init__(self) -> None:
        self.db = sqlite3.connect("")
        self.db.execute("CREATE TABLE keys (model, old, new, PRIMARY KEY (model, old))")

    def close(self) -> None:
        self.db.close()

    def reserve(self, model: type[Model], olds: Sequence[Any]) -> None:
        """In the same order, since keys break ties between messages of one instant."""
        with connection.cursor() as cursor:
            cursor.execute(RESERVE, [model._meta.db_table, len(olds)])
            rows = [(model.__name__, old, new) for old, (new,) in zip(olds, cursor, strict=True)]
        try:
            self.db.executemany("INSERT INTO keys VALUES (?, ?, ?)", rows)
        except sqlite3.Error:
            raise Invalid(None, f"Each {model._meta.verbose_name} needs its own ref.") from None

    def new(self, model: type[Model], old: Any) -> int | None:
        if not isinstance(old, str | int):
            return None
        query = "SELECT new FROM keys WHERE model = ? AND old = ?"
        return next((new for (new,) in self.db.execute(query, [model.__name__, old])), None)

    def up_to(self, model: type[Model], old: int) -> int:
        """A cursor's new place. The row that it stood on may be gone."""
        query = "SELECT new FROM keys WHERE model = ? AND old <= ? ORDER BY old DESC LIMIT 1"
        return next((new for (new,) in self.db.execute(query, [model.__name__, old])), 0)

    def batches(self, model: type[Model], size: int) -> Iterator[list[int]]:
        rows = self.db.execute(
            "SELECT new FROM keys WHERE model = ? ORDER BY old", [model.__name__]
        )
        while batch := rows.fetchmany(size):
            yield [new for (new,) in batch]
