import functools
from typing import Any

from core.language.folding import normalize
from core.language.wordlists import read_table

NAMES = read_table("operations.importing.reading", "names.toml")
FIELDS = {name: field for field, names in NAMES["fields"].items() for name in names}
ROLES = {name: role for role, names in NAMES["roles"].items() for name in names}
RANKS = {name: rank for rank, name in enumerate(FIELDS)}


def folded(name: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKC", name[:300]).casefold()))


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
