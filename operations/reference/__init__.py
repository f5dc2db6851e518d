"""What the API reference teaches: an introduction, and a summary and an example for each route.

The examples tell one story, so they succeed when they are tried from the top of the page down.
"""

import re
import tomllib
from importlib.resources import files
from typing import Any

PREFIX = "/api/v1"


def teach(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A postprocessing hook for drf-spectacular."""
    guide = tomllib.loads(_read("guide.toml"))
    result["info"]["description"] = _read("introduction.md")
    result["tags"] = [{"name": tag, "description": about} for tag, about in guide["tags"].items()]
    paths = result["paths"]
    ordered: dict[str, dict[str, Any]] = {}
    for name, lesson in guide["routes"].items():
        method, path = name.lower().partition(" ")[0], PREFIX + name.partition(" ")[2]
        operation = paths[path].pop(method)
        _illustrate(operation, lesson, guide["ids"] | lesson.get("ids", {}))
        ordered.setdefault(path, {})[method] = operation
    for path in filter(paths.get, paths):
        ordered.setdefault(path, {}).update(paths[path])
    return result | {"paths": ordered}


def _illustrate(operation: dict[str, Any], lesson: dict[str, Any], ids: dict[str, Any]) -> None:
    operation["summary"] = lesson["summary"]
    if _words(operation.get("description", "")) == _words(lesson["summary"]):
        del operation["description"]
    for parameter in operation.get("parameters", []):
        examples = ids if parameter["in"] == "path" else lesson.get("query", {})
        example = examples.get(parameter["name"])
        if isinstance(example, dict):
            parameter["description"] = f"The `id` that `{example['from']}` answered with."
        elif example is not None:
            parameter["example"] = example
    if "body" in lesson:
        operation["requestBody"]["content"]["application/json"]["example"] = lesson["body"]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _read(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")
