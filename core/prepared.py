"""Queries that every turn makes, compiled once in Python and planned once in PostgreSQL.

Building a queryset and planning it take several times as long as running it. So a hot query is
written with a `Param` for each value, and only the statement is kept, never an answer:

    @prepared
    def named() -> QuerySet[Person]:
        return Person.objects.filter(workspace=Param("workspace"), external_id=Param("name"))

    named().first(workspace=1, name="ana")
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

import psycopg
from django.db import connection
from django.db.models import Expression, Field, Lookup, Model, QuerySet, Value
from django.db.models.query import ModelIterable, get_related_populators

Row = TypeVar("Row")
Shape = ParamSpec("Shape")


class Param(Expression):
    """A value that is given when the query runs."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class AnyOf(Lookup):
    """`AnyOf(F("pk"), Param("ids"))`. Unlike `__in`, it is one statement for any number of ids."""

    def get_prep_lookup(self) -> Expression:
        return self.rhs if isinstance(self.rhs, Expression) else Value(list(self.rhs), Field())

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, before = self.process_lhs(compiler, connection)
        keys, after = self.process_rhs(compiler, connection)
        kind = self.lhs.output_field.cast_db_type(connection).partition("(")[0]
        return f"{column} = ANY({keys}::{kind}[])", [*before, *after]


class Prepared(Generic[Row]):
    """Gives model instances, or tuples for `values_list()`, as the queryset would."""

    def __init__(self, queryset: QuerySet[Any, Row]) -> None:
        self.model: type[Model] | None = (
            queryset.model if queryset._iterable_class is ModelIterable else None
        )
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        sql, values = self.compiler.as_sql()
        self.sql = substitute(sql, map(_spelt, values))
        self.converters = self.compiler.get_converters([c for c, *_ in self.compiler.select])
        self.joined = self.model and get_related_populators(  # type: ignore[call-arg]
            self.compiler.klass_info, self.compiler.select, queryset.db
        )

    def all(self, **values: Any) -> list[Row]:
        rows = self.compiler.apply_converters(fetch(self.sql, values), self.converters)
        return self._instances(self.model, rows) if self.model else [*map(tuple, rows)]  # type: ignore[list-item]

    def first(self, **values: Any) -> Row | None:
        return next(iter(self.all(**values)), None)

    def _instances(self, model: type[Model], rows: Any) -> list[Any]:
        places = self.compiler.klass_info["select_fields"]
        names = [self.compiler.select[place][0].target.attname for place in places]
        instances = []
        for row in rows:
            instance = model.from_db(self.compiler.using, names, row[places[0] : places[-1] + 1])
            for populator in self.joined or ():
                populator.populate(row, instance)
            for name, place in self.compiler.annotation_col_map.items():
                setattr(instance, name, row[place])
            instances.append(instance)
        return instances


def prepared(build: Callable[Shape, QuerySet[Any, Row]]) -> Callable[Shape, Prepared[Row]]:
    """`build` takes only what changes the shape of its query."""
    return lru_cache(maxsize=32)(lambda *args, **kwargs: Prepared(build(*args, **kwargs)))  # type: ignore[return-value]


def fetch(
    sql: str, values: Mapping[str, Any], settings: Mapping[str, str] | None = None
) -> list[tuple[Any, ...]]:
    """`settings` are PostgreSQL's, and hold for this statement."""
    with connection.cursor() as cursor:
        # Django's own cursors write the values into the text, so no two statements are alike.
        cursor.cursor = psycopg.Cursor(connection.connection)
        with connection.wrap_database_errors, _in_one_trip(settings):
            if settings:
                names = [list(settings), list(settings.values())]
                psycopg.Cursor(connection.connection).execute(SET_LOCALLY, names)
            cursor.execute(sql, values)
        return cursor.fetchall()


SET_LOCALLY = "SELECT set_config(n, v, true) FROM unnest(%s::text[], %s::text[]) s (n, v)"


def _in_one_trip(settings: object) -> AbstractContextManager[object]:
    """A pipeline is also one transaction, which local settings end with."""
    return connection.connection.pipeline() if settings else nullcontext()


def substitute(sql: str, parts: Iterable[str]) -> str:
    """Put SQL in the place of each %s, and leave escaped percent signs escaped."""
    return sql.replace("%%", "%%%%") % tuple(parts)


def _spelt(value: Any) -> str:
    """Constants go into the text, where the planner can match them with partial indexes."""
    if isinstance(value, Param):
        return f"%({value.name})s"
    return connection.ops.compose_sql("%s", [value]).replace("%", "%%")  # type: ignore[attr-defined]
