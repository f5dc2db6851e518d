"""Rows as the records of an export."""

from collections.abc import Iterator
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, Exists, F, ManyToManyField, OuterRef, Subquery, When
from django.db.models.functions import JSONObject

from conversations.audiences import WORKSPACE
from conversations.models import Audience, Message
from memory.models import Capture, Recapture
from operations.exporting.selection import Selection
from operations.exporting.tables import NAMED, RECAPTURE, RENAMED, Table

CHUNK = 100  # A message may be 200,000 characters long.


def records(table: Table, selection: Selection) -> Iterator[dict[str, Any]]:
    columns: dict[str, Any] = {} if table.model in NAMED else {"ref": F("pk")}
    columns |= {name: _column(table, name) for name in table.fields}
    if table.model is Message:
        columns["captured"] = Exists(Capture.objects.filter(message=OuterRef("pk")))
        waiting = Recapture.objects.filter(message=OuterRef("pk"))
        columns["recapture"] = Subquery(
            waiting.values(json=JSONObject(**{n: n for n in RECAPTURE}))
        )
    is_whole = (
        Case(When(selection.whole, then=True), default=False) if selection.hidden else F("pk")
    )
    rows = selection.rows.order_by("pk").values_list(is_whole, *columns.values())
    for whole, *values in rows.iterator(CHUNK):
        yield {
            RENAMED.get(name, name): WORKSPACE if value is None and "audience" in name else value
            for name, value in zip(columns, values, strict=True)
            if whole or name not in selection.hidden
        }


def _column(table: Table, name: str) -> Any:
    field = table.model._meta.get_field(name)
    label = "external_id" if field.related_model in NAMED else "pk"
    if isinstance(field, ManyToManyField):
        linked = field.related_model._default_manager.filter(
            **{field.related_query_name(): OuterRef("pk")}
        )
        return ArraySubquery(linked.order_by(label).values(label))
    if field.related_model is Audience:
        return Case(When(**{f"{name}__people__isnull": False}, then=F(f"{name}__names")))
    return F(f"{name}__{label}" if field.related_model in NAMED else name)
