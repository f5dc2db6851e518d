"""Renders each part of a prompt from its template, as an item with a size."""

from datetime import datetime
from functools import cache
from typing import Any

from django.template.loader import render_to_string

from context.prompt.ages import age_in_words
from context.prompt.budget import Item
from context.retrieval.candidates import Candidate, Slot
from core.tokens import count_tokens

SECTIONS = {
    Slot.INSTRUCTION: "instructions",
    Slot.OPEN_LOOP: "open_loops",
    Slot.MEMO: "memos",
    Slot.THIS_SESSION: "recalled",
    Slot.OTHER_SESSION: "recalled",
    Slot.REFLECTION: "reflections",
}


def render(name: str, **variables: Any) -> str:
    """Templates are laid out for reading, so their blank lines and indents are dropped."""
    text = render_to_string(f"prompts/context/{name}.txt", variables)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def part(section: str, **variables: Any) -> list[Item]:
    """A section that is one item, or none if its template has nothing to say."""
    text = render(section, **variables)
    return [_item(section, text, section)] if text else []


def line(candidate: Candidate, at: datetime, scope: str | None) -> Item:
    elsewhere = candidate.item.scope if candidate.item.scope != scope else ""
    if candidate.is_memo:
        memo = candidate.memo
        due = _time(memo.due_at, at) if memo.due_at else None
        said = _time(memo.last_reinforced_at, at)
        text = render("memo", memo=memo, said=said, due=due, elsewhere=elsewhere)
    else:
        text = render(
            "message",
            message=candidate.message,
            text=candidate.text,
            slot=candidate.slot,
            elsewhere=elsewhere,
            said=_time(candidate.message.at, at),
            outdated=candidate.hit and candidate.hit.outdated,
            changes=candidate.changes,
        )
    return _item(SECTIONS[candidate.slot], text, candidate.item)


def block(items: list[Item]) -> str:
    sections: dict[str, list[str]] = {}
    for item in items:
        sections.setdefault(item.section, []).append(item.text)
    return render("block", **{name: "\n".join(lines) for name, lines in sections.items()})


@cache
def heading_tokens(section: str) -> int:
    return count_tokens(render("block", **{section: " "}) + "\n")


def _item(section: str, text: str, source: object) -> Item:
    return Item(text, count_tokens(f"{text}\n"), section, source)


def _time(then: datetime, now: datetime) -> dict[str, Any]:
    local = then.astimezone(now.tzinfo)
    return {
        "age": age_in_words(then, now),
        "day": local.date().isoformat(),
        "clock": f"{local:%H:%M %Z}",
        "passed": then < now,
    }
