"""Dates in English text, resolved against the time at which it was said."""

from memory.capture.dates.due import Schedule, due_time, schedule_of, with_delay_resolved
from memory.capture.dates.mentions import find_mentions, with_dates

__all__ = [
    "Schedule",
    "due_time",
    "find_mentions",
    "schedule_of",
    "with_dates",
    "with_delay_resolved",
]
