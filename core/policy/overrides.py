"""What a workspace stores: a nested dict of the values that differ from the defaults.

A path, such as "search.weights.words", names one of them.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from core.policy import Policy
from core.policy.section import PolicySection

Overrides = dict[str, Any]


def declared(
    section: type[PolicySection] = Policy, prefix: str = ""
) -> Iterator[tuple[str, FieldInfo]]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, PolicySection):
            yield from declared(type(field.default), f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", field


def limits_of(field: FieldInfo) -> tuple[Any, Any]:
    least, most = field.metadata
    return least.ge, most.le


def flattened(overrides: Overrides, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in overrides.items():
        nested = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat


def changed(overrides: Overrides, changes: Mapping[str, Any]) -> Overrides:
    """`changes` maps a path to its new value, or to None for the default."""
    flat = flattened(overrides)
    for path, value in changes.items():
        flat = {
            old: kept
            for old, kept in flat.items()
            if not (f"{old}.".startswith(f"{path}.") or path.startswith(f"{old}."))
        }
        flat |= {} if value is None else flattened({path: value})
    result: Overrides = {}
    for path, value in flat.items():
        *sections, name = path.split(".")
        place = result
        for section in sections:
            place = place.setdefault(section, {})
        place[name] = value
    return result


def problems(overrides: Overrides) -> dict[str, str]:
    """Each path that is wrong, alone or with another, and why."""
    return {path: error["msg"] for path, error in _errors(overrides)}


def within_range(overrides: Overrides) -> Overrides:
    """For a policy stored when its ranges were wider, which must still open.

    A number takes the nearest value allowed. Numbers that do not go together take their defaults.
    """
    while True:
        mended = {
            path: context.get("ge", context.get("le"))
            for path, error in _errors(overrides)
            if {"ge", "le", "fields"} & (context := error.get("ctx", {})).keys()
        }
        if not mended:
            return overrides
        overrides = changed(overrides, mended)


def _errors(overrides: Overrides) -> Iterator[tuple[str, ErrorDetails]]:
    try:
        Policy.model_validate(overrides)
    except ValidationError as invalid:
        for error in invalid.errors():
            path = ".".join(map(str, error["loc"])) or "policy"
            names = error.get("ctx", {}).get("fields")
            for each in [f"{path}.{name}" for name in names] if names else [path]:
                yield each, error
