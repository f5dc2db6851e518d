"""Load word lists from the data files that ship inside a package."""

import tomllib
from importlib.resources import files
from typing import Any

SHARED = "core.language"


def read_table(package: str, path: str) -> dict[str, Any]:
    """A TOML file, such as `read_table("playbooks", "data/corrections.toml")`."""
    return tomllib.loads(_text(package, path))


def read_rows(package: str, path: str) -> list[list[str]]:
    """The words of each line of a text file. A line that opens with `#` is a comment."""
    lines = _text(package, path).splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def read_words(package: str, path: str) -> frozenset[str]:
    return frozenset(word for row in read_rows(package, path) for word in row)


def _text(package: str, path: str) -> str:
    return files(package).joinpath(path).read_text(encoding="utf-8")
