"""Small pieces of HTML that lists and pages share."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.timesince import timesince, timeuntil

from conversations.audiences import Readers
from conversations.models import Audience
from memory.loops.recurrence import parts_of

register = template.Library()

TONES = {
    "active": "good",
    "on": "good",
    "helpful": "good",
    "harmful": "bad",
    "added": "good",
    "superseded": "warm",
    "waiting": "warm",
    "fell back": "warm",
    "changed": "warm",
    "failed": "bad",
    "removed": "bad",
    "pinned": "accent",
}
UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
WEEKDAYS = {day[:2].upper(): day for day in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")}


def cell(text: str) -> SafeString:
    """The start of someone's words, as the main column of a list."""
    return format_html('<span class="mt-cell">{}</span>', Truncator(text[:400]).chars(160))


@register.filter
def tag(word: str, tone: str = "") -> SafeString:
    return format_html(
        '<span class="mt-tag {}">{}</span>', tone or TONES.get(word, ""), word.replace("_", " ")
    )


@register.filter
def meter(value: float, tone: str = "") -> SafeString:
    return format_html(
        '<span class="mt-meter {}"><svg aria-hidden="true"><rect class="track" rx="3"/>'
        '<rect width="{}%" rx="3"/></svg>{}</span>',
        tone,
        round(100 * min(1, max(0, value))),
        f"{value:.2f}",
    )


@register.filter
def readers(audience: Audience | Readers) -> str:
    return "the whole workspace" if audience.people is None else ", ".join(audience.names)


@register.filter
def rhythm(rule: str) -> str:
    """How often an RRULE comes round. The next due time, shown beside it, gives the hour."""
    parts = parts_of(rule)
    unit, interval = UNITS[parts["FREQ"]], int(parts.get("INTERVAL", 1))
    words = f"every {unit}" if interval == 1 else f"every {interval} {unit}s"
    days = parts.get("BYDAY", "").split(",")
    if unit in ("day", "week") and all(day in WEEKDAYS for day in days):
        words += f" on {', '.join(WEEKDAYS[day] for day in days)}"
    return words


@register.filter
def when(time: datetime | None) -> str:
    if time is None:
        return "never"
    now = timezone.now()
    if abs(now - time) < timedelta(minutes=1):
        words = "just now"
    else:
        words = (
            f"{timesince(time, depth=1)} ago" if time < now else f"in {timeuntil(time, depth=1)}"
        )
    exact = date_format(timezone.localtime(time), "j M Y, H:i e")
    return format_html('<time datetime="{}" title="{}">{}</time>', time.isoformat(), exact, words)
