from datetime import UTC, datetime, timedelta

import pytest

from context.prompt.ages import age_in_words

NOW = datetime(2024, 6, 15, 0, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("days", "words"),
    [
        (0, "today"),
        (0.1, "yesterday"),
        (3, "3 days ago"),
        (8, "last week"),
        (21, "3 weeks ago"),
        (40, "last month"),
        (200, "6 months ago"),
        (400, "last year"),
        (800, "2 years ago"),
        (-1, "tomorrow"),
        (-15, "in 2 weeks"),
    ],
)
def test_an_age_is_counted_in_calendar_days_and_rounded_down(days, words):
    assert age_in_words(NOW - timedelta(days=days), NOW) == words
