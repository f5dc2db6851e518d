"""The first pass: check each entry, give it an id, and put it on the stage."""

from dataclasses import dataclass, field, replace
from typing import Any

from conversations.models import MessageTombstone
from conversations.services import NewMessage
from core.language.folding import normalize
from core.models import Workspace
from core.text import digest
from operations.importing.checking import BadRow, Checker
from operations.importing.entries import (
    Entry,
    ImportedMessage,
    Note,
    Profile,
    Remembered,
    Setting,
    Skipped,
    Unread,
)
from operations.importing.reading.names import folded
from operations.importing.report import Report
from operations.importing.stage import Row, Stage


@dataclass
class Intake:
    workspace: Workspace
    checker: Checker
    stage: Stage
    report: Report
    profiles: list[Profile] = field(default_factory=list)
    last: tuple[Setting, str] | None = None

    def __post_init__(self) -> None:
        self.tombstones = MessageTombstone.objects.filter(workspace__name=self.workspace.name)
        self.has_tombstones = self.tombstones.exists()

    def take(self, entry: Entry) -> None:
        match entry:
            case Note(text, ""):
                self.report.note(text)
            case Note(text, place):
                self.report.detail(f"{place}: {text}")
            case Unread(name):
                self.report.detail(f"The field {name[:50]!r} is not one that is read.")
            case Skipped(place, cause):
                self.report.skip(place, cause)
            case Profile():
                self.profiles.append(entry)
            case ImportedMessage() | Remembered():
                try:
                    self._message(entry) if isinstance(entry, ImportedMessage) else self._memory(
                        entry
                    )
                except BadRow as fault:
                    self.report.skip(entry.place, str(fault))

    def finish(self) -> None:
        if self.checker.clock.assumed_utc:
            self.report.note("Times with no zone were read as UTC. See --time-zone.")
        seen: dict[str, str] = {}
        for person in self.stage.people():
            if (other := seen.setdefault(folded(person) or person, person)) != person:
                self.report.detail(f"{other!r} and {person!r} were taken to be two people.")

    def _message(self, said: ImportedMessage) -> None:
        fields = self.checker.message(said)
        if "person" not in fields and said.setting is None:
            raise BadRow("person: Name them in the file, or with --person.")
        session = self._session(said.setting) if said.setting else None
        if "id" not in fields:
            fields["id"] = self._id(fields, session, fields["role"])
        if "at" not in fields:
            self.report.note("Messages with no time were dated now.")
        # Left out here, or the speaker of a deleted message would be put back in its session.
        if self.has_tombstones and self._is_deleted(session, fields):
            self.report.known += 1
            return
        row = Row(said.place, NewMessage(**fields))
        self.stage.add(session, row, marks_shared="shared" in fields)

    def _memory(self, remembered: Remembered) -> None:
        fields = self.checker.memory(remembered)
        self.stage.add_memory(remembered.place, fields | {"id": fields["id"] or self._id(fields)})

    def _id(self, fields: dict[str, Any], *more: str | None) -> str:
        """The same on every run, and wherever the row stands. A second "ok" is another message."""
        text = normalize("NFC", fields["text"])
        content = digest(*more, fields.get("person"), fields.get("at"), text)
        return f"{content[:24]}-{self.stage.repeat(content)}"

    def _is_deleted(self, session: str | None, fields: dict[str, Any]) -> bool:
        key = MessageTombstone.key_for(session, fields.get("person"), fields["id"])
        return self.tombstones.filter(key=key).exists()

    def _session(self, written: Setting) -> str:
        if self.last is None or self.last[0] != written:
            setting = self.checker.setting(written)
            self.stage.describe(_merged(self.stage.setting(setting.id) or setting, setting))
            self.last = written, setting.id
        return self.last[1]


def _merged(first: Setting, later: Setting) -> Setting:
    for name in ("kind", "people"):
        if len({getattr(first, name), getattr(later, name)} - {None}) > 1:
            raise BadRow(f"{name}: It differs from an earlier row of session {first.id!r}.")
    people = later.people if first.people is None else first.people
    return replace(first, kind=first.kind or later.kind, people=people)
