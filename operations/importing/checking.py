"""Hold what was read to the API's own rules."""

import json
from typing import Any

from rest_framework import serializers

from conversations.api.fields import people_field
from conversations.api.message_serializers import MessageInSerializer
from conversations.models import Session
from core.api import ChoiceField, IdField, MetadataField, TextField, TimeField
from core.api.errors import causes
from core.models import Workspace
from operations.importing.entries import ImportedMessage, Remembered, Setting
from operations.importing.reading.times import TimeReader


class BadRow(Exception):
    pass


class SettingSerializer(serializers.Serializer):
    session = IdField()
    kind = ChoiceField(Session.Kind.choices, allow_null=True)
    people = people_field(allow_null=True)
    metadata = MetadataField()


class MemorySerializer(serializers.Serializer):
    id = IdField(allow_null=True)
    person = IdField()
    text = TextField(limit="memo_characters")
    at = TimeField(allow_null=True)
    expires_at = TimeField(required=False)
    metadata = MetadataField()


class Checker:
    def __init__(self, workspace: Workspace, clock: TimeReader) -> None:
        # Building a serializer costs more than using it, so one of each serves every row.
        context = {"workspace": workspace}
        self.clock = clock
        self.messages = MessageInSerializer(context=context)
        self.settings = SettingSerializer(context=context)
        self.memories = MemorySerializer(context=context)

    def message(self, said: ImportedMessage) -> dict[str, Any]:
        return _validated(self.messages, self._timed(said.fields))

    def memory(self, remembered: Remembered) -> dict[str, Any]:
        return _validated(self.memories, self._timed(remembered.fields))

    def setting(self, setting: Setting) -> Setting:
        valid = _validated(self.settings, vars(setting) | {"session": setting.id})
        people = None if valid["people"] is None else tuple(sorted(set(valid["people"])))
        return Setting(
            valid["session"], valid["kind"], people, setting.thread_of, valid["metadata"]
        )

    def _timed(self, fields: dict[str, Any]) -> dict[str, Any]:
        if (written := fields.get("at")) is None:
            return fields
        if (at := self.clock.read(written)) is None:
            raise BadRow(f"at: {str(written)[:40]!r} is not a date, such as 2026-05-23T09:30:00Z.")
        return fields | {"at": at}


def _validated(serializer: serializers.Serializer, data: dict[str, Any]) -> dict[str, Any]:
    try:
        valid = serializer.run_validation(data)
        json.dumps(valid.get("metadata"), allow_nan=False)
    except serializers.ValidationError as error:
        raise BadRow(" ".join(f"{name}: {why}" for name, why in causes(error.detail))) from None
    except ValueError:
        raise BadRow("metadata: It holds a number that is not finite.") from None
    return valid
