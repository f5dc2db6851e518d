"""Runs the SQL in sql/. Lateral joins and common table expressions are beyond the ORM."""

from functools import cache
from pathlib import Path
from typing import Any

from core import prepared

FOLDER = Path(__file__).parent / "sql"

WIDEST_VIEW = 1000  # pgvector's limit for ef_search.
SETTINGS = {
    # Planning these takes as long as running them, so one plan serves all values. It may have been
    # made while the tables were tiny, and must still use their indexes once they are not.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "hnsw.iterative_scan": "relaxed_order",
}


@cache
def statement(name: str) -> str:
    """{braces} take SQL that we wrote; %(names)s take values."""
    lines = (FOLDER / f"{name}.sql").read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not line.lstrip().startswith("--"))


def fetch(sql: str, values: dict[str, Any], vectors_in_view: int = 1) -> list[tuple[Any, ...]]:
    view = {"hnsw.ef_search": str(min(vectors_in_view, WIDEST_VIEW))}
    return prepared.fetch(sql, values, SETTINGS | view)
