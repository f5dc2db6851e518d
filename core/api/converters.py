from django.urls import register_converter
from django.urls.converters import StringConverter

from core.api.fields import ID_PATTERN, is_id


class IdConverter(StringConverter):
    regex = ID_PATTERN

    def to_python(self, value: str) -> str:
        if not is_id(value):
            raise ValueError(value)
        return value


register_converter(IdConverter, "id")
