import functools
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

NAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FIELDS = {name: field for field, names in NAMES["fields"].items() for name in names}
ROLES = {name: role for role, names in NAMES["roles"].items() for name in names}
RANKS = {name: rank for rank, name in enumerate(FIELDS)}


def folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:300]).casefold()))


@functools.lru_cache(maxsize=256)
def field_named(name: str) -> str | None:
    return FIELDS.get(folded(name))


def role_named(name: Any) -> str | None:
    return ROLES.get(folded(name)) if isinstance(name, str) else None


@functools.lru_cache(maxsize=64)
def columns(names: tuple[str, ...]) -> dict[str, str]:
    """For each field, the best of these names for it."""
    known = sorted(filter(field_named, names), key=lambda name: RANKS[folded(name)], reverse=True)
    return {FIELDS[folded(name)]: name for name in known}
