"""Time as a client meets it: messages and memos in, lists and prompts out."""

from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from memory import jobs
from memory.models import Memo
from tests.context.scenes import OFF_TOPIC, ago, ahead, context, note, texts

RAMIPRIL = "Remind me every day at 8am to take my ramipril."


@pytest.fixture
def london(api):
    api.patch("/people/ana/", {"time_zone": "Europe/London"})


def due(items):
    return [item["due_at"] for item in items]


def test_a_daily_reminder_from_talk_is_due_today_months_on_and_after_the_clocks_change(api, london):
    api.say("ana", RAMIPRIL, at="2025-09-01T12:00Z")
    api.say("ana", RAMIPRIL, at="2025-09-05T12:00Z")

    summer = context(api, "morning!", at="2025-09-20T06:00Z")
    winter = context(api, "morning!", at="2025-12-01T09:00Z")

    assert [loop["repeat"] for loop in winter["open_loops"]] == ["FREQ=DAILY;BYHOUR=8;BYMINUTE=0"]
    assert due(summer["open_loops"]) == ["2025-09-20T07:00:00Z"]
    assert due(winter["open_loops"]) == ["2025-12-01T08:00:00Z"]
    assert "due today" in winter["block"]


def test_a_weekly_loop_is_in_the_prompt_only_as_its_day_nears(api, london):
    fields = {"repeat": "RRULE:FREQ=WEEKLY;BYDAY=TH;BYHOUR=19", "at": "2025-09-01T12:34Z"}
    api.remember("ana", "Put the bins out.", **fields)

    assert context(api, OFF_TOPIC, at="2025-11-02T09:00Z")["open_loops"] == []
    nearing = context(api, OFF_TOPIC, at="2025-11-05T09:00Z")
    assert due(nearing["open_loops"]) == ["2025-11-06T19:00:00Z"]


def test_an_app_asks_what_is_due(api, london):
    loops = {
        "Pay the rent.": {"due_at": ago(days=3)},
        "Renew the passport.": {"due_at": ahead(days=30)},
        "Feed the fish.": {"due_at": ago(days=70), "repeat": "FREQ=DAILY"},
        "Descale the kettle.": {"due_at": ago(days=10), "repeat": "FREQ=MONTHLY"},
        "Finish the antibiotics.": {"due_at": ago(days=10), "repeat": "FREQ=DAILY;COUNT=5"},
        "See the dentist.": {"due_at": ago(days=10), "loop_type": "appointment"},
        "Post the parcel.": {"due_at": ago(days=1), "state": "done"},
    }
    for text, fields in loops.items():
        note(api, text, kind="open_loop", **fields)

    assert api.texts("ana", due_before=ahead(days=2)) == ["Pay the rent.", "Feed the fish."]
    assert api.texts("ben", due_before=ahead(days=2)) == []


@time_machine.travel("2026-06-10T05:00Z")
def test_a_client_moves_a_series_or_ends_its_repeating(api, london):
    path = f"/memos/{note(api, RAMIPRIL, kind='open_loop', at='2026-01-01T12:00Z')['id']}/"

    moved = api.patch(path, {"due_at": "2026-06-10T22:00+01:00"})
    pinned = api.patch(path, {"pinned": True})
    once = api.patch(path, {"repeat": None})

    assert moved["repeat"] == pinned["repeat"] == "FREQ=DAILY;BYHOUR=22;BYMINUTE=0"
    assert due([moved, pinned, once]) == ["2026-06-10T21:00:00Z"] * 3
    assert once["repeat"] is None


@pytest.mark.parametrize(
    "fields",
    [
        {"repeat": "sometimes"},
        {"repeat": "FREQ=DAILY;UNTIL=20010101"},
        {"repeat": "FREQ=DAILY", "kind": "fact"},
    ],
)
def test_a_rule_that_cannot_be_followed_is_refused(api, fields):
    answer = api.post("/memos/", {"person": "ana", "text": "Stretch.", **fields}, expect=400)
    assert "repeat" in str(answer)
    assert api.memos("ana") == []


def test_an_operation_two_days_away_is_in_the_morning_s_prompt_and_later_closes_itself(api, london):
    api.say("ana", "My hip operation is on 17 September at 2pm.", at="2025-09-01T12:00Z")

    def loops(at):
        return texts(context(api, "Good morning. When is my hip operation?", at=at)["open_loops"])

    assert context(api, "good morning", at="2025-09-15T07:00Z")["open_loops"]
    assert loops("2025-12-01T08:00Z") == []
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        jobs.queue_passed([0])
        api.settle()
    [memo] = api.memos("ana", state="done")
    assert api.get(f"/memos/{memo['id']}/history/")
    assert loops("2025-09-15T07:00Z") == [memo["text"]]


@time_machine.travel("2026-03-20T12:00Z")
def test_only_what_is_surely_over_is_closed(api):
    first = {"kind": "open_loop", "due_at": "2026-03-01T09:00Z"}
    note(api, "I see the surgeon in March 2026.", loop_type="appointment", **first)
    note(api, "Parents' evening.", loop_type="appointment", pinned=True, **first)
    note(api, "Water the ferns.", loop_type="reminder", **first)
    note(api, "Choir practice.", loop_type="appointment", repeat="FREQ=WEEKLY", **first)
    note(api, "Take the antibiotics.", repeat="FREQ=DAILY;COUNT=7", **first)

    call_command("decay_memos")

    assert api.texts("ana", state="done") == ["Take the antibiotics."]


def test_a_memo_is_archived_when_it_expires_and_can_be_restored(api):
    memo = note(api, "The door code is 4417.", kind="note", pinned=True, expires_at=ahead(days=1))
    assert texts(context(api, "door code?")["memos"]) == [memo["text"]]
    assert "4417" not in context(api, "door code?", at=ahead(days=2))["block"]

    path = f"/memos/{memo['id']}/"
    assert api.patch(path, {"expires_at": ago(minutes=1)})["status"] == "archived"
    assert api.texts("ana") == []
    assert api.post("/search/", {"person": "ana", "query": "door code"})["results"] == []
    jobs.queue_expired([0])
    api.settle()
    assert Memo.objects.get().status == "archived"

    restored = api.patch(path, {"status": "active"})
    assert (restored["status"], restored["expires_at"]) == ("active", None)


def test_with_no_time_zone_the_offset_of_a_message_tells_the_day(api):
    api.say("ana", "I adopted a kitten yesterday.", at="2026-06-12T06:30+08:00")
    api.patch("/people/ben/", {"time_zone": "America/Chicago"})
    api.say("ben", "I adopted a kitten yesterday.", session="s2", at="2026-06-12T06:30+08:00")

    assert api.texts("ana") == ["I adopted a kitten on 11 June 2026."]
    assert api.texts("ben") == ["I adopted a kitten on 10 June 2026."]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("what happened between 20 July and 28 July?", "The boiler broke."),
        ("что случилось между 20 и 28 июля?", "The boiler broke."),
        ("what did we discuss in May", "We planted tomatoes."),
        ("что мы обсуждали в мае?", "We planted tomatoes."),
        ("ｔｏｍａｔｏｅｓ", "We planted tomatoes."),
    ],
)
def test_a_question_about_a_period_recalls_its_messages_first(api, question, wanted):
    said = {
        "2025-05-10": "We planted tomatoes.",
        "2025-06-14": "What happened to the discussion about parking?",
        "2025-07-24": "The boiler broke.",
        "2025-08-20": "The choir sang well.",
    }
    for day, text in said.items():
        api.store("ana", text, session=day, at=f"{day}T10:00Z")
    api.settle()

    hits = api.post("/search/", {"person": "ana", "query": question, "at": "2025-09-01T10:00Z"})
    assert hits["results"][0]["text"] == wanted
    assert wanted in context(api, question, at="2025-09-01T10:00Z")["block"]
