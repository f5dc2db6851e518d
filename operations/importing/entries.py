"""What every format is read into."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Setting:
    """What a file says of a session. `thread_of` is a session and the id of one of its messages."""

    id: str
    kind: str | None = None
    people: tuple[str, ...] | None = None
    thread_of: tuple[str, str] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ImportedMessage:
    """A message in the API's field names, not yet checked."""

    place: str
    fields: dict[str, Any]
    setting: Setting | None = None


@dataclass(frozen=True)
class Remembered:
    """A memo in the API's field names, not yet checked."""

    place: str
    fields: dict[str, Any]


@dataclass(frozen=True)
class Profile:
    person: str
    display_name: str
    time_zone: str = ""


@dataclass(frozen=True)
class Skipped:
    place: str
    cause: str


@dataclass(frozen=True)
class Note:
    """One that names a place is of a kind that a file can give without end."""

    text: str
    place: str = ""


@dataclass(frozen=True)
class Unread:
    field: str


Entry = ImportedMessage | Remembered | Profile | Skipped | Note | Unread
