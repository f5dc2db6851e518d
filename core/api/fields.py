import json
import re
from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.policy.limits import LimitsPolicy
from core.text import storable

ID_PATTERN = r"[^/\x00-\x1f\x7f]{1,255}"


def is_id(value: str) -> bool:
    return bool(re.fullmatch(ID_PATTERN, value)) and value.strip() not in ("", ".", "..")


def limits_of(field: serializers.Field) -> LimitsPolicy:
    workspace = field.context.get("workspace")
    return workspace.policy.limits if workspace else LimitsPolicy()


class IdField(serializers.CharField):
    """An id that a client chose. It has to fit in one segment of a URL."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"max_length": 255, "trim_whitespace": False, **kwargs})

    def to_internal_value(self, data: Any) -> str:
        value = super().to_internal_value(data)
        if not is_id(value):
            raise serializers.ValidationError(
                "An id has 1 to 255 characters, with no slash or control character, "
                "and is not blank, '.' or '..'."
            )
        return value


class ScopeField(IdField):
    """The API's null is a row's empty string."""

    def __init__(self, **kwargs: Any) -> None:
        about = "A project, an app or an agent."
        super().__init__(**{"required": False, "allow_null": True, "help_text": about, **kwargs})

    def run_validation(self, data: Any = serializers.empty) -> str:
        return super().run_validation(data) or ""

    def to_representation(self, value: str) -> Any:
        return value or None


class TextField(serializers.CharField):
    """Someone's words, kept as written. `limit` names the policy's limit on their length."""

    def __init__(self, *, limit: str = "message_characters", **kwargs: Any) -> None:
        super().__init__(trim_whitespace=False, **kwargs)
        self.limit = limit

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if len(data) > (limit := getattr(limits_of(self), self.limit)):
            self.fail("max_length", max_length=limit)
        text = storable(data)
        if not text.strip() and not self.allow_blank:
            self.fail("blank")
        return text


class TimeField(serializers.DateTimeField):
    """ISO 8601, UTC unless it says otherwise, in years that date arithmetic can move about in."""

    def to_internal_value(self, value: Any) -> datetime:
        time = super().to_internal_value(value)
        if not 1000 <= time.year <= 8999:
            raise serializers.ValidationError("The year must be from 1000 to 8999.")
        return time


class LocalTimeField(TimeField):
    """Keeps the offset that was sent, which tells what day it was for the sender."""

    def enforce_timezone(self, value: datetime) -> datetime:
        in_utc = super().enforce_timezone(value)
        return value if value.tzinfo else in_utc


@extend_schema_field({"type": "object", "additionalProperties": {}})
class MetadataField(serializers.Field):
    """A client's own data. Its keys mean nothing to Memotide."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        limits = limits_of(self)
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        too_deep = serializers.ValidationError(f"It is over {limits.metadata_depth} levels deep.")
        # Size first: it is measured in C, and bounds the walks that follow.
        try:
            written = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        except RecursionError:
            raise too_deep from None
        if len(written.encode(errors="replace")) > limits.metadata_bytes:
            raise serializers.ValidationError(f"It is over {limits.metadata_bytes} bytes.")
        if _deeper_than(data, limits.metadata_depth):
            raise too_deep
        return storable(data)

    def to_representation(self, value: Any) -> Any:
        return value


class ChoiceField(serializers.ChoiceField):
    """Names the allowed values when it refuses one."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str) and (data in self.choices or (not data and self.allow_blank)):
            return data
        raise serializers.ValidationError(f"Expected one of: {', '.join(self.choices)}.")


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(item, levels - 1) for item in items)
