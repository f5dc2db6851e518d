from django.urls import register_converter
from django.urls.converters import StringConverter

from core.api.fields import ID_PATTERN


class IdConverter(StringConverter):
    regex = ID_PATTERN


register_converter(IdConverter, "id")
