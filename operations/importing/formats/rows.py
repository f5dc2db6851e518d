"""A message in a line of JSON Lines, an item of a JSON array or a row of CSV."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rest_framework.fields import BooleanField

from core.language.folding import normalize
from operations.importing.entries import Entry, ImportedMessage, Note, Setting, Skipped, Unread
from operations.importing.options import Options
from operations.importing.reading.names import NAMES, columns, folded, role_named
from operations.importing.reading.times import joined

AS_THEY_ARE = ("shared", "emotion", "reactions", "metadata")
YES, NO = BooleanField.TRUE_VALUES, BooleanField.FALSE_VALUES


def entries(place: str, record: dict[str, Any], options: Options) -> Iterator[Entry]:
    names = columns(tuple(record))
    for name in record:
        if name not in names.values():
            yield Unread(name)
    row = {field: record[name] for field, name in names.items() if not is_blank(record[name])}
    people = row.get("people")
    if isinstance(people, str):
        people = [name.strip(' "') for name in people.strip("{}[] ").replace(";", ",").split(",")]
    if not isinstance(people, list | None):
        yield Skipped(place, "people: Expected a list of people.")
        return
    setting = None
    if "session" in row:
        kind = str(row["kind"]).strip().lower() if "kind" in row else None
        members = tuple(map(tidy_id, people)) if people is not None else None
        setting = Setting(tidy_id(row["session"]), kind, members)
    if _role(row) is None and (sender := _sender_in_doubt(row)):
        taken = "the assistant" if _role_of_sender(sender) else "a person"
        yield Note(f"The sender {sender!r} was taken to be {taken}. A `role` field settles it.")
    yield ImportedMessage(place, _fields(row, options), setting)


def tidy_id(value: Any) -> Any:
    """Spreadsheets and keyboards change these things about an id, and nobody means them to."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int):
        return value
    return normalize("NFC", str(value).strip())


def is_blank(value: Any) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and not value.strip())


def _fields(row: dict[str, Any], options: Options) -> dict[str, Any]:
    role, person = _who(row)
    # An assistant's message in a session is for whoever is in it, who may be someone else.
    if person is None and (role == "user" or "session" not in row):
        person = options.person
    fields = {name: row[name] for name in AS_THEY_ARE if name in row}
    if "emotion" in fields:
        fields["emotion"] = _emotion(fields["emotion"])
    if isinstance(fields.get("shared"), str):
        fields["shared"] = fields["shared"].strip().lower()
    when = joined(row.get("at"), row.get("date"), row.get("time"))
    said = {"id": tidy_id(row.get("id")), "role": role, "person": tidy_id(person), "at": when}
    return fields | said | {"text": _text(row.get("text", ""))}


def _who(row: dict[str, Any]) -> tuple[Any, Any]:
    speaker, person = row.get("speaker"), row.get("person")
    names_the_assistant = isinstance(person, str) and folded(person) in NAMES["nobody"]
    role = (
        _role(row) or _role_of_sender(speaker) or ("assistant" if names_the_assistant else "user")
    )
    if role != "user":
        return role, None if names_the_assistant else person
    return role, speaker if person is None and role_named(speaker) != "user" else person


def _role_of_sender(sender: Any) -> str | None:
    return None if tidy_id(sender) in NAMES["given_names"] else role_named(sender)


def _sender_in_doubt(row: dict[str, Any]) -> str | None:
    sender = str(row.get("speaker", "")).strip()
    return sender if sender.capitalize() in NAMES["given_names"] else None


def _role(row: dict[str, Any]) -> Any:
    if "role" in row:
        return role_named(row["role"]) or row["role"]
    is_bot, is_user = (str(row.get(flag)).strip().lower() for flag in ("is_bot", "is_user"))
    if is_bot in YES or is_user in NO:
        return "assistant"
    return "user" if is_bot in NO or is_user in YES else role_named(row.get("type"))


def _emotion(value: Any) -> Any:
    if not isinstance(value, dict):
        return {"primary": value.strip()} if isinstance(value, str) else value
    emotion = {name: part for name, part in value.items() if not is_blank(part)}
    if isinstance(emotion.get("intensity"), str):
        with suppress(ValueError):
            emotion["intensity"] = json.loads(emotion["intensity"][:20])
    return emotion


def _text(value: Any) -> Any:
    if isinstance(value, list):  # OpenAI's content parts.
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        return "\n".join(part for part in parts if isinstance(part, str))
    return str(value) if type(value) in (int, float) else value
