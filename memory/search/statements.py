"""Runs the SQL in sql/. Lateral joins and common table expressions are beyond the ORM."""

from functools import cache
from pathlib import Path
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

FOLDER = Path(__file__).parent / "sql"


@cache
def statement(name: str) -> str:
    """{braces} take SQL that we wrote; %(names)s take values."""
    lines = (FOLDER / f"{name}.sql").read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not line.lstrip().startswith("--"))


def subquery(rows: QuerySet) -> str:
    """The keys of a queryset, as SQL that can stand inside a statement."""
    try:
        sql, parameters = rows.values("pk").query.sql_with_params()
    except EmptyResultSet:
        return "SELECT 0 WHERE false"
    return connection.ops.compose_sql(sql, parameters).replace("%", "%%")  # type: ignore[attr-defined]


def fetch(sql: str, values: dict[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()
