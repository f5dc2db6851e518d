"""The shape of the files beside this one. Their times are days before the workspace was made."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

LINE = re.compile(r"(?P<who>\w+)(?:>(?P<to>\w+))?(?: \[(?P<notes>[^]]*)\])?: (?P<text>.+)")


class StoryPart(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StoryLine(StoryPart):
    """Written `who: text`, `assistant>whom: text`, or `who [shared, sadness 6]: text`."""

    role: str
    person: str | None
    text: str
    shared: bool
    emotion: dict[str, Any] | None


class Scene(StoryPart):
    session: str
    days_ago: int
    kind: str | None = None
    people: list[str] | None = None
    scope: str = ""
    stage: int | None = None
    thread_of: tuple[str, str] | None = None
    reflects_on: str | None = None
    mode: str | None = None
    helpful: list[str] = []
    """If given, each turn asks for a context and marks memos with these words helpful."""
    script: str

    @property
    def lines(self) -> list[StoryLine]:
        return [_line(text) for text in self.script.strip().splitlines()]


class Story(StoryPart):
    people: dict[str, dict[str, Any]]
    scenes: list[Scene]
    memos: list[dict[str, Any]] = []
    bullets: list[dict[str, Any]] = []
    health: dict[str, dict[str, Any]] = {}


def read_stories() -> list[Story]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return [Story.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in files]


def _line(text: str) -> StoryLine:
    match = LINE.fullmatch(text)
    assert match, text
    notes = [note.split() for note in (match["notes"] or "").split(",")]
    feelings = [{"primary": note[0], "intensity": int(note[1])} for note in notes if len(note) == 2]
    spoken = match["who"] != "assistant"
    return StoryLine(
        role="user" if spoken else "assistant",
        person=match["who"] if spoken else match["to"],
        text=match["text"],
        shared=["shared"] in notes,
        emotion=next(iter(feelings), None),
    )
