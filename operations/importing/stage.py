"""Checked rows wait here, on disk, to be sorted by session and time in flat memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from conversations.services import NewMessage
from operations.importing.entries import Setting

SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE sessions (id TEXT UNIQUE, family TEXT, setting BLOB);
    CREATE INDEX families ON sessions (family);
    CREATE TABLE messages (session TEXT, at REAL, role TEXT, person TEXT, marked INT, row BLOB);
    CREATE INDEX turns ON messages (session, at);
    CREATE TABLE memories (at REAL, row BLOB);
    CREATE TABLE repeats (content TEXT PRIMARY KEY, times INT) WITHOUT ROWID;
"""
UNDATED = float("inf")  # They will be dated now, which is after the rest.


@dataclass(frozen=True)
class Row:
    place: str
    message: NewMessage


class Stage:
    def __init__(self) -> None:
        # With no name, SQLite keeps a file that nothing else can open, and that a crash removes.
        self.db = sqlite3.connect("")
        self.db.executescript(SCHEMA)
        self.messages = self.memories = 0

    def close(self) -> None:
        self.db.close()

    def repeat(self, content: str) -> int:
        """How many times this content has come up, this one included."""
        self.db.execute(
            "INSERT INTO repeats VALUES (?, 1) "
            "ON CONFLICT (content) DO UPDATE SET times = times + 1",
            [content],
        )
        return next(self._column("SELECT times FROM repeats WHERE content = ?", content))

    def setting(self, id: str) -> Setting | None:
        return next(self._objects("SELECT setting FROM sessions WHERE id = ?", id), None)

    def describe(self, setting: Setting) -> None:
        family = setting.thread_of[0] if setting.thread_of else setting.id
        self.db.execute(
            "INSERT INTO sessions VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET setting = excluded.setting",
            [setting.id, family, pickle.dumps(setting)],
        )

    def add(self, session: str | None, row: Row, *, marks_shared: bool) -> None:
        message = row.message
        at = message.at.timestamp() if message.at else UNDATED
        values = [session, at, message.role, message.person, marks_shared, pickle.dumps(row)]
        self.db.execute("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", values)
        self.messages += 1

    def add_memory(self, place: str, fields: dict[str, Any]) -> None:
        at = fields["at"].timestamp() if fields["at"] else UNDATED
        self.db.execute("INSERT INTO memories VALUES (?, ?)", [at, pickle.dumps((place, fields))])
        self.memories += 1

    def families(self) -> Iterator[Iterator[Setting]]:
        """Each session, followed by its threads."""
        for family in self._column("SELECT family FROM sessions GROUP BY 1 ORDER BY min(rowid)"):
            query = "SELECT setting FROM sessions WHERE family = ? ORDER BY id != family, rowid"
            yield self._objects(query, family)

    def rows(self, session: str | None) -> Iterator[Row]:
        query = "SELECT row FROM messages WHERE session IS ? ORDER BY at, rowid"
        return self._objects(query, session)

    def speakers(self, session: str) -> list[str]:
        query = "SELECT DISTINCT person FROM messages WHERE session = ? AND person IS NOT NULL"
        return list(self._column(query, session))

    def marks_shared(self, session: str) -> bool:
        return bool(
            next(self._column("SELECT max(marked) FROM messages WHERE session = ?", session))
        )

    def people(self) -> Iterator[str]:
        return self._column("SELECT DISTINCT person FROM messages WHERE person IS NOT NULL")

    def remembered(self) -> Iterator[tuple[str, dict[str, Any]]]:
        return self._objects("SELECT row FROM memories ORDER BY at, rowid")

    def _column(self, query: str, *values: Any) -> Iterator[Any]:
        return (row[0] for row in self.db.execute(query, values))

    def _objects(self, query: str, *values: Any) -> Iterator[Any]:
        return map(pickle.loads, self._column(query, *values))
