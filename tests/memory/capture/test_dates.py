from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from memory.capture.dates import due_time, schedule_of, with_dates

KYIV = ZoneInfo("Europe/Kyiv")
WEDNESDAY = datetime(2023, 5, 24, 12, tzinfo=KYIV)


@pytest.mark.parametrize(
    ("said", "kind", "written"),
    [
        ("Yesterday I fell.", "event", "On 23 May 2023 I fell."),
        ("I fell last night.", "event", "I fell on the night of 23 May 2023."),
        ("I fell on Monday.", "event", "I fell on Monday 22 May 2023."),
        ("I fell last week.", "event", "I fell in the week of 15 May 2023."),
        ("I fell three days ago.", "event", "I fell on 21 May 2023."),
        ("I fell a few weeks ago.", "event", "I fell a few weeks before 24 May 2023."),
        ("I fell over the weekend.", "event", "I fell on the weekend of 20 May 2023."),
        ("I moved last month.", "fact", "I moved in April 2023."),
        ("I moved in December.", "fact", "I moved in December 2022."),
        ("I moved last summer.", "fact", "I moved in summer 2022."),
        ("I have been ill since yesterday.", "fact", "I have been ill since 23 May 2023."),
        ("I missed the April 5 class.", "event", "I missed the 5 April 2023 class."),
        ("I fly on Monday.", "open_loop", "I fly on Monday 29 May 2023."),
        ("I fly next Thursday.", "open_loop", "I fly on Thursday 1 June 2023."),
        ("I fly on Friday next week.", "open_loop", "I fly on Friday 2 June 2023."),
        ("I fly on Feb 29th.", "open_loop", "I fly on 29 February 2024."),
    ],
)
def test_a_date_is_written_out_as_exactly_as_it_was_said(said, kind, written):
    assert with_dates(said, WEDNESDAY.date(), kind) == written


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("I swim every Monday.", "fact"),
        ("My birthday is on 3 May.", "fact"),
        ("I fell on 3 March 2019.", "event"),
        ("I'm feeling low after turning the job down on May 18.", "goal"),
        ("I paid for the concert on June 3.", "event"),
        ("I read the book in two days.", "event"),
        ("I fly on 31 February.", "open_loop"),
        ("We agreed that Friday night is date night.", "agreement"),
        ("friday deploys are fine again", "note"),
        ("Monday mornings are for planning.", "note"),
        ("We never deploy on Friday.", "note"),
        ("Remind me weekly on Monday to water the ferns.", "open_loop"),
        ("The retro is on the last Friday.", "note"),
        ("The logs are in `/var/today`.", "note"),
    ],
)
def test_habits_durations_and_full_dates_are_left_alone(said, kind):
    assert with_dates(said, WEDNESDAY.date(), kind) == said


def test_last_month_is_right_on_the_31st():
    assert (
        with_dates("I moved last month.", date(2024, 3, 31), "fact") == "I moved in February 2024."
    )


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I see the doctor on Friday at 10.", (5, 26, 10, 0)),
        ("I see the doctor tomorrow at half past three.", (5, 25, 15, 30)),
        ("I see the doctor on 3 June at 8:15am.", (6, 3, 8, 15)),
        ("I must take 2 pills at 8 tonight.", (5, 24, 20, 0)),
        ("I must take 2 pills at 8.", (5, 25, 8, 0)),
        ("I must pay the rent by the 1st.", (6, 1, 9, 0)),
        ("I must pay the rent today.", (5, 24, 23, 59)),
        ("Remind me in half an hour.", (5, 24, 12, 30)),
    ],
)
def test_a_due_time_is_in_the_speaker_s_zone(text, due):
    assert due_time(text, WEDNESDAY) == datetime(2023, *due, tzinfo=KYIV)


@pytest.mark.parametrize(
    ("when", "first", "rule"),
    [
        ("every day at 8am", (5, 25, 8), "DAILY;BYHOUR=8;BYMINUTE=0"),
        ("every night", (5, 24, 20), "DAILY;BYHOUR=20;BYMINUTE=0"),
        ("every morning and evening", (5, 24, 19), "DAILY;BYHOUR=9,19;BYMINUTE=0"),
        ("twice a day", (5, 24, 21), "DAILY;BYHOUR=9,21;BYMINUTE=0"),
        (
            "daily at 8am and 8:30pm",
            (5, 24, 20, 30),
            "DAILY;BYHOUR=8,20;BYMINUTE=0,30;BYSETPOS=1,4",
        ),
        ("every other day at 7", (5, 25, 7), "DAILY;INTERVAL=2;BYHOUR=7;BYMINUTE=0"),
        ("every 8 hours", (5, 24, 20), "HOURLY;INTERVAL=8"),
        ("on Mondays and Fridays at 6", (5, 26, 18), "WEEKLY;BYDAY=MO,FR;BYHOUR=18;BYMINUTE=0"),
        ("every Sunday night", (5, 28, 20), "WEEKLY;BYDAY=SU;BYHOUR=20;BYMINUTE=0"),
        ("every other Tuesday", (5, 30, 9), "WEEKLY;INTERVAL=2;BYDAY=TU;BYHOUR=9;BYMINUTE=0"),
        ("every weekday", (5, 25, 9), "WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=9;BYMINUTE=0"),
        ("on the 1st of every month", (6, 1, 9), "MONTHLY;BYMONTHDAY=1;BYHOUR=9;BYMINUTE=0"),
        ("the last Friday of each month", (5, 26, 9), "MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0"),
        ("every year on 3 June", (6, 3, 9), "YEARLY;BYHOUR=9;BYMINUTE=0"),
        ("every day for a week", (5, 25, 9), "DAILY;BYHOUR=9;BYMINUTE=0;UNTIL=20230531"),
        ("daily from Monday until 2 June", (5, 29, 9), "DAILY;BYHOUR=9;BYMINUTE=0;UNTIL=20230602"),
    ],
)
def test_a_reminder_that_recurs_gets_a_rule(when, first, rule):
    schedule = schedule_of(f"Remind me {when} to take 2.50 mg.", WEDNESDAY)
    assert schedule == (datetime(2023, *first, tzinfo=KYIV), f"FREQ={rule}")


@pytest.mark.parametrize(
    "text",
    [
        "I must send the weekly report by Friday.",
        "I must check every invoice on Friday.",
        "I must swim three times a week.",
    ],
)
def test_what_only_sounds_recurring_gets_no_rule(text):
    assert schedule_of(text, WEDNESDAY).repeat == ""


def test_a_task_with_no_time_is_never_due():
    assert due_time("I must take 20 mg of something.", WEDNESDAY) is None
