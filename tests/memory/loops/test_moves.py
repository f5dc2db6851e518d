from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from memory.loops.moves import Loop, move_loop


def october(day, hour, minute=0):
    return datetime(2026, 10, day, hour, minute, tzinfo=ZoneInfo("Europe/London"))


MONDAY = october(12, 12)
DENTIST = Loop("I've got the dentist on Wednesday 21 October 2026 at 11.", october(21, 11))
RAMIPRIL = Loop(
    "Remind me every day at 8am to take my ramipril.",
    october(1, 8),
    "FREQ=DAILY;BYHOUR=8;BYMINUTE=0",
)
BINS = Loop("Put the bins out every Tuesday night.", october(6, 20), "FREQ=WEEKLY;BYDAY=TU")


@pytest.mark.parametrize(
    ("message", "due", "words"),
    [
        ("actually its thursday", (22, 11), "Thursday 22 October 2026 at 11"),
        ("its tuesday not wednesday", (20, 11), "Tuesday 20 October 2026 at 11"),
        ("they pushed it to Monday", (26, 11), "Monday 26 October 2026 at 11"),
        ("cant do wednesday, move it to friday at 3", (23, 15), "Friday 23 October 2026 at 3pm"),
        ("push it back a week", (28, 11), "Wednesday 28 October 2026 at 11"),
        ("it's been brought forward two days", (19, 11), "Monday 19 October 2026 at 11"),
        ("half an hour later", (21, 11, 30), "Wednesday 21 October 2026 at 11:30am"),
        ("make it 2", (21, 14), "Wednesday 21 October 2026 at 2pm"),
        ("moved from 11 to 9:15", (21, 9, 15), "Wednesday 21 October 2026 at 9:15am"),
        ("it's on the 29th", (29, 11), "Thursday 29 October 2026 at 11"),
        ("they can see me tomorrow", (13, 11), "Tuesday 13 October 2026 at 11"),
    ],
)
def test_a_loop_keeps_what_the_message_does_not_change(message, due, words):
    moved = move_loop(DENTIST, message, MONDAY)
    assert moved == Loop(f"I've got the dentist on {words}.", october(*due))


@pytest.mark.parametrize(
    "message",
    ["cancel it", "yes, wednesday at 11", "not thursday", "maybe next month", "I went last week"],
)
def test_a_message_with_no_new_time_moves_nothing(message):
    assert move_loop(DENTIST, message, MONDAY) is None


def test_a_loop_with_no_time_gains_one():
    moved = move_loop(Loop("Call the plumber."), "do it on Friday", MONDAY)
    assert moved == Loop("Call the plumber on Friday 16 October 2026.", october(16, 9))


@pytest.mark.parametrize(
    ("loop", "message", "text", "due", "rule"),
    [
        (
            RAMIPRIL,
            "Change the ramipril reminder to 10pm.",
            "Remind me every day at 10pm to take my ramipril.",
            (12, 22),
            "FREQ=DAILY;BYHOUR=22;BYMINUTE=0",
        ),
        (
            RAMIPRIL,
            "make it twice a day",
            "Remind me twice a day at 8am and 8pm to take my ramipril.",
            (12, 20),
            "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0",
        ),
        (
            Loop("Insulin daily at 8am and 8pm.", october(1, 8), "FREQ=DAILY;BYHOUR=8,20"),
            "move the evening one to 9:30pm",
            "Insulin daily at 8am and 9:30pm.",
            (12, 21, 30),
            "FREQ=DAILY;BYHOUR=8,21;BYMINUTE=0,30;BYSETPOS=1,4",
        ),
        (
            Loop("Antibiotics every morning.", october(10, 9), "FREQ=DAILY;COUNT=5"),
            "do 7pm instead",
            "Antibiotics every day at 7pm.",
            (12, 19),
            "FREQ=DAILY;UNTIL=20261014;BYHOUR=19;BYMINUTE=0",
        ),
        (
            BINS,
            "move it to Thursday",
            "Put the bins out every Thursday night.",
            (15, 20),
            "FREQ=WEEKLY;BYDAY=TH;BYHOUR=20;BYMINUTE=0",
        ),
    ],
)
def test_a_series_moves_as_a_whole(loop, message, text, due, rule):
    assert move_loop(loop, message, MONDAY) == Loop(text, october(*due), rule)


@pytest.mark.parametrize("message", ["move it to Thursday", "yes every day at 8am", "thanks"])
def test_a_daily_series_is_left_when_nothing_clear_is_asked(message):
    assert move_loop(RAMIPRIL, message, MONDAY) is None
