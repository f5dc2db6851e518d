"""Renders each part of a prompt from its template, as an item with a size."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache
from typing import Any

from django.template.loader import render_to_string

from context.prompt.ages import age_in_words
from context.prompt.budget import Item
from context.prompt.excerpts import shortened
from context.retrieval.candidates import Candidate, LaterWords, Slot
from context.turn.turn import Turn
from conversations.models import Person
from core.templatetags.prompts import as_json
from core.tokens import count_tokens
from memory.overview import SUBJECTS, subject_of
from memory.search.terms import terms

SECTIONS = {
    Slot.INSTRUCTION: "instructions",
    Slot.OPEN_LOOP: "open_loops",
    Slot.MEMO: "memos",
    Slot.THIS_SESSION: "recalled",
    Slot.OTHER_SESSION: "recalled",
    Slot.REFLECTION: "reflections",
}
LATEST_CHARACTERS, EARLIER_CHARACTERS = 240, 100
# Any other name is quoted, so that it cannot pass for the assistant or for a sentence.
BARE_NAME = re.compile(r"(?!(?i:you)$)[\w.@-]{1,40}")


def render(name: str, **variables: Any) -> str:
    """Templates are laid out for reading, so their blank lines and indents are dropped."""
    text = render_to_string(f"prompts/context/{name}.txt", variables)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def part(section: str, **variables: Any) -> list[Item]:
    """A section that is one item, or none if its template has nothing to say."""
    text = render(section, **variables)
    return [_item(section, text, section)] if text else []


def memo_line(turn: Turn, candidate: Candidate, *, section: str, unnamed: Person | None) -> Item:
    """`unnamed` is the person whose words need no name, since all the words are theirs."""
    memo = candidate.memo
    text = render(
        "memo",
        memo=memo,
        said=_time(memo.last_reinforced_at, turn.at),
        due=_time(memo.due_at, turn.at) if memo.due_at else None,
        is_named=memo.person != unnamed,
        replaces=candidate.replaces,
        **_shared(turn, candidate),
    )
    line = _item(section, text, memo)
    if turn.asks_for_overview and section == "memos":
        subject = subject_of(memo)
        return replace(line, heading=f"{subject.capitalize()}:", order=(SUBJECTS.index(subject),))
    return line


def message_line(turn: Turn, candidate: Candidate, text: str, began: datetime) -> Item:
    """`began` is when the first recalled message of its session was said that day."""
    message = candidate.message
    name = message.person.name if message.person else ""
    line = render(
        "message",
        message=message,
        text=text,
        speaker=name if BARE_NAME.fullmatch(name) else as_json(name),
        outdated=candidate.hit and candidate.hit.outdated,
        changes=candidate.changes,
        **_shared(turn, candidate),
    )
    day = message.at.astimezone(turn.at.tzinfo).date()
    return Item(
        line,
        count_tokens(f"{line}\n"),
        SECTIONS[candidate.slot],
        message,
        heading=_day_heading(day, turn.at.date(), candidate.slot == Slot.THIS_SESSION),
        order=(began.timestamp(), message.session_id or 0, message.at.timestamp(), message.pk),
    )


def as_quoted(words: LaterWords, holder: Candidate) -> str:
    """A long remark is cut to its part about the holder, and the more so if others follow it."""
    limit = LATEST_CHARACTERS if words is holder.later[-1] else EARLIER_CHARACTERS
    return shortened(words.text, terms(holder.text), limit)


def block(items: list[Item]) -> str:
    sections: dict[str, list[str]] = {}
    headings: dict[str, str] = {}
    for item in sorted(items, key=lambda item: item.order):
        lines = sections.setdefault(item.section, [])
        if item.heading != headings.get(item.section, ""):
            lines.append(item.heading)
        headings[item.section] = item.heading
        lines.append(item.text)
    return render("block", **{name: "\n".join(lines) for name, lines in sections.items()})


@cache
def heading_tokens(section: str) -> int:
    return count_tokens(render("block", **{section: " "}) + "\n")


@lru_cache(maxsize=1024)
def _day_heading(day: date, today: date, is_this_session: bool) -> str:
    age = age_in_words(*(datetime.combine(each, time(), UTC) for each in (day, today)))
    return render(
        "day", day=f"{day:%a} {day.isoformat()}", age=age, is_this_session=is_this_session
    )


def _shared(turn: Turn, candidate: Candidate) -> dict[str, Any]:
    item = candidate.item
    owner = item.person.name if candidate.later and item.person else ""
    return {
        "elsewhere": item.scope if item.scope != turn.readers.scope else "",
        "later": [
            {
                "text": as_quoted(words, candidate),
                "by": words.person if words.person != owner else "",
                **_time(words.at, turn.at),
            }
            for words in candidate.later
        ],
    }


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
