from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from memory.loops.recurrence import Series, clean_rule


def london(*fields):
    return datetime(*fields, tzinfo=ZoneInfo("Europe/London"))


@pytest.mark.parametrize(
    ("at", "due"),
    [
        ("2026-03-28T07:00Z", "2026-03-28T08:00Z"),
        ("2026-03-29T06:00Z", "2026-03-29T07:00Z"),
        ("2026-06-30T22:30Z", "2026-06-30T07:00Z"),
        ("2026-06-30T23:30Z", "2026-07-01T07:00Z"),
        ("2026-10-25T06:00Z", "2026-10-25T08:00Z"),
        ("2025-01-01T06:00Z", "2026-03-01T08:00Z"),
    ],
)
def test_eight_in_the_morning_stays_so_and_is_due_all_that_day(at, due):
    series = Series("FREQ=DAILY", london(2026, 3, 1, 8))
    assert series.due(datetime.fromisoformat(at)) == datetime.fromisoformat(due)


def test_a_time_that_the_clocks_skip_comes_an_hour_later_for_that_day_only():
    series = Series("FREQ=DAILY", london(2026, 3, 1, 1, 30))
    assert f"{series.due(london(2026, 3, 29, 12)):%H:%M}" == "02:30"
    assert f"{series.due(london(2026, 3, 30, 12)):%H:%M}" == "01:30"


def test_of_two_doses_in_a_day_the_nearer_is_due():
    series = Series("FREQ=DAILY;BYHOUR=8,20", london(2026, 3, 1, 8))
    assert [series.due(london(2026, 5, 5, hour)).hour for hour in (1, 13, 15, 23)] == [8, 8, 20, 20]


@pytest.mark.parametrize("end", ["COUNT=3", "UNTIL=20260303", "UNTIL=20260303T080000Z"])
def test_a_series_that_has_ended_stays_at_its_last_occurrence(end):
    series = Series(f"FREQ=DAILY;{end}", london(2026, 3, 1, 8))
    assert series.around(london(2027, 1, 1)) == (london(2026, 3, 3, 8), None)


@given(
    st.sampled_from(
        [
            "HOURLY",
            "DAILY;BYDAY=TU",
            "WEEKLY;BYDAY=MO,SA",
            "MONTHLY",
            "MONTHLY;BYDAY=-1FR",
            "YEARLY",
        ]
    ),
    st.integers(1, 5),
    st.datetimes(datetime(2020, 1, 1), datetime(2021, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(0, 40),
)
def test_skipping_ahead_finds_what_walking_would(rule, interval, start, steps):
    at = start + steps * timedelta(days=2 if rule == "HOURLY" else 200)
    rule = f"FREQ={rule};INTERVAL={interval}"
    walked = rrulestr(rule, dtstart=start)
    assert Series(rule, start).around(at) == (walked.before(at, inc=True), walked.after(at))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("every day", "Expected an iCalendar RRULE"),
        ("FREQ=DAILY;FREQ=WEEKLY", "Expected an iCalendar RRULE"),
        ("FREQ=SECONDLY", "FREQ must be"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL must be"),
        ("FREQ=DAILY;BYMONTH=2", "BYMONTH cannot"),
        ("FREQ=DAILY;BYHOUR=25", "not a valid RRULE"),
        ("FREQ=WEEKLY;BYDAY=XX", "not a valid RRULE"),
        ("FREQ=DAILY;UNTIL=SOON", "not a valid RRULE"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never falls due"),
        ("FREQ=DAILY;UNTIL=20200101", "never falls due"),
    ],
)
def test_a_rule_that_cannot_be_used_is_refused_with_its_cause(rule, cause):
    with pytest.raises(ValueError, match=cause):
        Series(clean_rule(rule), london(2026, 3, 1, 8)).first()
