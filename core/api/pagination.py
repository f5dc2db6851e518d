"""Keyset pages. DRF's cursor falls back to capped offsets when rows share a time."""

import base64
import functools
import json
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

from core.api.serializers import StrictSerializer
from core.errors import Invalid


class PageQuery(StrictSerializer):
    cursor = serializers.CharField(required=False, help_text="Set by the `next` link.")
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)


@functools.cache
def page_of(serializer: type[serializers.BaseSerializer]) -> Any:
    """The schema of a list response."""
    return inline_serializer(
        serializer.__name__.removesuffix("Serializer") + "Page",
        {"results": serializer(many=True), "next": serializers.CharField(allow_null=True)},
    )


def read_page(
    rows: QuerySet, *, order: Sequence[str], cursor: str | None, limit: int
) -> tuple[list[Model], str | None]:
    """`order` is ascending and ends with a unique field."""
    if cursor:
        try:
            values = json.loads(base64.urlsafe_b64decode(cursor))
            rows = rows.filter(_after(list(zip(order, values, strict=True))))
        except (ValueError, TypeError, OverflowError, RecursionError, ValidationError):
            raise Invalid("cursor", "Use the cursor from a `next` link.") from None
    page = list(rows.order_by(*order)[: limit + 1])
    if len(page) <= limit:
        return page, None
    last = [str(getattr(page[limit - 1], field)) for field in order]
    return page[:limit], base64.urlsafe_b64encode(json.dumps(last).encode()).decode()


def _after(position: list[tuple[str, Any]]) -> Q:
    (field, value), *rest = position
    later = Q(**{f"{field}__gt": value})
    return later | (Q(**{field: value}) & _after(rest)) if rest else later
