"""Bullets in plain words."""

from collections.abc import Iterable
from dataclasses import replace

from playbooks.bullets import Action, Bullet, Condition, Selector

PLURALS = {"gratitude": "gratitude entries", "boundary": "boundaries", "event": "past events"}


def describe(bullet: Bullet) -> str:
    """For instance "When they feel sadness, in support mode: favour gratitude entries"."""
    return f"{describe_condition(bullet.when)}: {_describe_action(bullet)}"


def describe_condition(when: Condition) -> str:
    parts = [
        when.emotions and f"when they feel {_either(when.emotions)}",
        when.modes and f"in {_either(when.modes)} mode",
        when.stages and f"at stage {_either(when.stages)}",
        when.topics and f"when the talk is of {_either(when.topics)}",
    ]
    text = ", ".join(part for part in parts if part) or "always"
    return text[0].upper() + text[1:]


def describe_memos(memos: Selector) -> str:
    if memos.ids:
        named = "one particular memo" if len(memos.ids) == 1 else "particular memos"
        filters = replace(memos, ids=())
        return named if filters == Selector() else f"{named}, if among {describe_memos(filters)}"
    kinds = memos.kinds or (("fact",) if memos.fact_types else ("memo",))
    text = _either(describe_sort(kind, _either(memos.fact_types)) for kind in kinds)
    if memos.topics:
        text += f" about {_either(memos.topics)}"
    if memos.max_age_days is not None:
        days = "day" if memos.max_age_days == 1 else f"{memos.max_age_days} days"
        text += f" from the last {days}"
    return text


def describe_sort(kind: str, fact_type: str = "") -> str:
    plural = PLURALS.get(kind, f"{kind.replace('_', ' ')}s")
    return f"{fact_type} {plural}" if fact_type and kind == "fact" else plural


def _describe_action(bullet: Bullet) -> str:
    memos = describe_memos(bullet.memos) if bullet.memos else ""
    match bullet.action:
        case Action.FAVOUR:
            return f"favour {memos}."
        case Action.ADMIT:
            return f"admit {memos} down to a relevance of {bullet.min_relevance:g}."
        case Action.DEMOTE:
            return f"put {memos} last."
        case Action.EXCLUDE:
            return f"leave out {memos}."
        case Action.CORRECT:
            leaving = f"leave out {memos}, and " if memos else ""
            return f"{leaving}tell the assistant “{bullet.correction}”"


def _either(values: Iterable[object]) -> str:
    return " or ".join(map(str, values))
