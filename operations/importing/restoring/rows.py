"""Records as unsaved rows, with their references turned into this database's keys."""

import functools
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Field, JSONField, Model

from conversations.audiences import WORKSPACE, audience_of
from conversations.models import Audience, Person
from conversations.services import ensure_people
from core.api import IdField
from core.models import Workspace
from operations.exporting.tables import NAMED, RENAMED, Table
from operations.importing.restoring.document import Record
from operations.importing.restoring.keys import Keys


def old_key(table: Table, record: Record) -> Any:
    return record["id" if table.model in NAMED else "ref"]


class Rows:
    def __init__(self, workspace: Workspace, keys: Keys) -> None:
        self.workspace, self.keys = workspace, keys
        self.person = functools.lru_cache(10_000)(self._person)
        self.audience = functools.lru_cache(10_000)(self._audience)

    def build(self, table: Table, record: Record) -> Any:
        """A field that the record lacks keeps its default. An audience it lacks is nobody."""
        row = table.model(pk=self.keys.new(table.model, old_key(table, record)))
        if table.owner == "workspace":
            row.workspace = self.workspace  # type: ignore[attr-defined]
        for name in table.fields:
            field: Any = table.model._meta.get_field(name)
            written = RENAMED.get(name, name)
            if field.many_to_one or field.one_to_one:
                setattr(row, field.attname, self.key(field.related_model, record.get(written)))
            elif written in record and not field.many_to_many:
                setattr(row, name, _cleaned(field, record[written], row))
        return row

    def links(self, table: Table, records: list[Record], name: str) -> None:
        """Save one many-to-many field of these records."""
        field: Any = table.model._meta.get_field(name)
        through, ends = (
            field.remote_field.through,
            (field.m2m_column_name(), field.m2m_reverse_name()),
        )
        pairs = (
            (self.keys.new(table.model, old_key(table, record)), self.key(field.related_model, old))
            for record in records
            for old in record.get(name, ())
        )
        through.objects.bulk_create(
            through(**dict(zip(ends, p, strict=True))) for p in pairs if p[1]
        )

    def key(self, model: type[Model], old: Any) -> int | None:
        """None for what the export left out, such as a message that its person may not see."""
        if model is Audience:
            return self.audience(None if old == WORKSPACE else tuple(old or ()))
        if model is Person:
            return None if old is None else self.person(old).pk
        return self.keys.new(model, old)

    def _person(self, id: str) -> Person:
        return ensure_people(workspace=self.workspace, ids=[IdField().run_validation(id)])[id]

    def _audience(self, names: tuple[str, ...] | None) -> int:
        return audience_of(self.workspace, None if names is None else map(self.person, names)).pk


def _cleaned(field: Field, value: Any, row: Model) -> Any:
    shape = type(field.get_default()) if field.has_default() else dict
    if isinstance(field, JSONField) and not isinstance(value, shape | None):
        raise ValueError(f"{field.name}: Expected {'a list' if shape is list else 'an object'}.")
    try:
        return value if value in ("", [], {}) else field.clean(value, row)
    except ValidationError as error:
        raise ValueError(f"{field.name}: {' '.join(error.messages)}") from None
