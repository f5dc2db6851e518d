"""Dates in English text, resolved against the time at which it was said."""

from memory.capture.dates.due import Timing, due_time, schedule_of, with_delay_resolved
from memory.capture.dates.mentions import find_mentions, with_dates

__all__ = [
    "Timing",
    "due_time",
    "find_mentions",
    "schedule_of",
    "with_dates",
    "with_delay_resolved",
]
