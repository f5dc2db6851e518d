from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from memory.models import Memo, MemoChange
from memory.services import mark_helpful
from memory.strength import Standing, falls_below, strength_of, support_of

NOW = datetime(2026, 6, 1, tzinfo=UTC)


def standing(*ages, rate=0.1):
    said = [(NOW - timedelta(days=age), 1.0) for age in ages]
    last = max(said)[0]
    return Standing(0.6, rate, support_of(said, rate), last, last)


def decay(*options):
    out = StringIO()
    call_command("decay_memos", *options, stdout=out)
    return out.getvalue()


@pytest.fixture
def five_years_on(time_machine):
    return lambda: time_machine.move_to(timezone.now() + timedelta(days=5 * 365), tick=False)


@pytest.mark.parametrize(("ages", "expected"), [((0, 30, 60), 0.8362), ((360,), 0.2590)])
def test_strength_matches_the_worked_values(ages, expected):
    assert strength_of(standing(*ages), NOW).value == expected


def test_the_projected_day_is_the_first_under_the_threshold():
    day = falls_below(standing(0), 0.2)

    assert strength_of(standing(0), day).value < 0.2
    assert strength_of(standing(0), day - timedelta(days=1)).value >= 0.2
    assert falls_below(standing(0, rate=0), 0.2) is None


def test_what_must_not_fade_is_still_active_after_five_years(api, five_years_on):
    api.say("ana", "I'm allergic to penicillin.")
    api.say("ana", "Never call me by my full name.")
    api.remember("ana", "The spare key is under the pot.", kind="note", pinned=True)
    api.remember("ana", "I'm grateful for my grandson.", kind="gratitude")
    api.remember("ana", "I want to learn Italian.", kind="goal")
    api.remember("ana", "The lift is out of order.", kind="note")

    five_years_on()
    decay()

    assert api.texts("ana", status="archived") == ["The lift is out of order."]
    assert len(api.memos("ana")) == 5


def test_decay_run_twice_equals_decay_run_once(api, five_years_on):
    api.remember("ana", "The lift is out of order.", kind="note")
    api.remember("ana", "I play the guitar.", kind="fact")
    five_years_on()

    decay()
    once = list(Memo.objects.order_by("pk").values()), MemoChange.objects.count()

    assert "updated 0, archived 0" in decay()
    assert (list(Memo.objects.order_by("pk").values()), MemoChange.objects.count()) == once


def test_a_dry_run_changes_nothing(api, five_years_on):
    api.remember("ana", "The lift is out of order.", kind="note")
    five_years_on()

    assert "would archive 1" in decay("--dry-run")
    assert len(api.memos("ana")) == 1


def test_an_archived_memo_returns_when_it_is_said_again(api, five_years_on):
    memo = api.remember("ana", "The lift is out of order.", kind="note")["memo"]
    five_years_on()
    decay()

    api.remember("ana", "The lift is out of order.", kind="note")
    decay()

    assert [m["id"] for m in api.memos("ana")] == [memo["id"]]


def test_closing_a_goal_or_marking_a_memo_helpful_restarts_idle_time(api, five_years_on):
    goal = api.remember("ana", "I want to learn Italian.", kind="goal")["memo"]
    api.remember("ana", "The lift is out of order.", kind="note")
    five_years_on()

    api.patch(f"/memos/{goal['id']}/", {"state": "done"})
    mark_helpful(memos=Memo.objects.filter(kind="note"), at=timezone.now())
    assert "archived 0" in decay()

    five_years_on()
    assert "archived 2" in decay()
