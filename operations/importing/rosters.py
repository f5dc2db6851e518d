"""Who is in a session that a file does not describe."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from operations.importing.entries import Setting


@dataclass(frozen=True)
class Roster:
    """`people` are there from the start. Other speakers stay on, or read only their own words."""

    kind: str
    people: tuple[str, ...]
    others_stay: bool = False


def roster_for(
    setting: Setting,
    speakers: Sequence[str],
    turns: Iterable[tuple[str, str | None]],
    *,
    kind: str | None,
    marks_shared: bool,
) -> Roster:
    """`kind` is the operator's word on sessions of several people. `turns` are roles and people."""
    several = len(setting.people or speakers) > 1
    kind = setting.kind or ((kind or ("partner" if marks_shared else None)) if several else None)
    if kind == "channel" and not setting.people:
        return Roster(kind, ())
    if setting.people is not None:
        return Roster(kind or "chat", setting.people or tuple(speakers[:1]))
    if kind or not several:
        return Roster(kind or "chat", tuple(speakers))
    return Roster("chat", opening_round(turns), others_stay=True)


def opening_round(turns: Iterable[tuple[str, str | None]]) -> tuple[str, ...]:
    """Those who speak before the assistant answers and before anyone speaks a second time."""
    people: list[str] = []
    for role, person in turns:
        if people and (role == "assistant" or person in people[:-1]):
            break
        if person and person not in people:
            people.append(person)
    return tuple(people)
