import pytest

from conversations.models import Message
from memory.jobs import capture_messages
from memory.models import Capture, Reinforcement, ThreadSubscription

DECISION = "Decision: we deploy the billing service on Tuesdays."
DETAIL = "Yes, and the billing deploy starts at 9:00 from the release branch."
CORRECTION = "Correction: we deploy the billing service on Thursdays."


@pytest.fixture
def memo(api):
    api.session("general", kind="channel")
    api.say("ana", DECISION, "general", id="root")
    api.thread("t", "general", "root")
    [memo] = api.memos()
    return memo


def test_a_confirming_reply_reinforces(api, memo):
    api.say("ben", "Confirmed, that's right.", "t", id="r1")

    [after] = api.memos()
    assert (after["text"], after["reinforcement_count"]) == (memo["text"], 2)
    assert Reinforcement.objects.last().type == "thread_update"
    assert ThreadSubscription.objects.get().last_message.external_id == "r1"


def test_added_detail_revises_and_keeps_the_old_wording(api, memo):
    api.say("ben", DETAIL, "t")

    [after] = api.memos()
    assert after["id"] == memo["id"]
    assert "Tuesdays" in after["text"]
    assert "release branch" in after["text"]
    assert api.get(f"/memos/{memo['id']}/history/")["results"][-1]["old_text"] == memo["text"]


def test_a_correction_supersedes_and_its_memo_watches_the_thread(api, memo):
    api.say("ben", CORRECTION, "t")
    api.say("eva", "Confirmed, that's right.", "t")

    [after] = api.memos()
    assert "Thursdays" in after["text"]
    assert after["reinforcement_count"] == 2
    assert api.get(f"/memos/{memo['id']}/")["superseded_by"] == after["id"]


def test_a_change_of_subject_makes_a_new_memo(api, memo):
    api.say("ben", "Heads up everyone: the office is closed on 2 January.", "t")

    assert [m["reinforcement_count"] for m in api.memos()] == [1, 1]


@pytest.mark.parametrize("reply", ["Confirmed, that's right.", DETAIL, CORRECTION])
def test_a_reply_counts_once_if_its_job_runs_twice(api, memo, reply):
    api.say("ben", reply, "t", id="r1")
    once = api.memos(status="all")

    capture_messages([Message.objects.get(external_id="r1").pk])

    assert api.memos(status="all") == once


def test_a_reply_waits_for_the_memo_of_its_root(api):
    api.session("general", kind="channel")
    api.store("ana", DECISION, "general", id="root")
    api.thread("t", "general", "root")
    api.store("ben", "Confirmed, that's right.", "t", id="r1")

    capture_messages([Message.objects.get(external_id="r1").pk])
    api.settle()

    assert [memo["reinforcement_count"] for memo in api.memos()] == [2]
    assert Capture.objects.count() == 2


def test_a_reply_about_oneself_leaves_anothers_fact_alone(api):
    api.session("room", "ana", "ben")
    api.say("ana", "I live in Berlin.", "room", id="root")
    api.thread("t", "room", "root")
    api.say("ben", "Actually I live in Paris.", "t")

    assert [memo["person"] for memo in api.memos("ana")] == ["ana", "ben"]


def test_deleting_the_root_takes_its_words_from_what_replies_made_of_them(api, memo):
    api.say("ben", "Confirmed, that's right.", "t")
    api.say("ben", "Actually it's Thursdays, not Tuesdays.", "t")

    api.delete("/sessions/general/messages/root/")
    api.settle()

    assert "billing" not in str(api.memos(status="all"))


def test_deleting_a_reply_takes_its_detail_back(api, memo):
    api.say("ben", DETAIL, "t", id="r1")

    api.delete("/sessions/t/messages/r1/")

    assert api.texts() == [memo["text"]]
    assert "release" not in str(api.get(f"/memos/{memo['id']}/history/"))


def test_a_yes_does_not_swallow_news_of_the_speakers_own(api, memo):
    api.say("ben", "Yes. I'm allergic to latex.", "t")

    assert "I'm allergic to latex." in api.texts()


def test_other_news_after_a_yes_becomes_a_memo_of_its_own(api, memo):
    api.say("ben", "Yes. Also heads up, the office is closed on 2 January 2031.", "t")

    assert api.texts() == [DECISION, "The office is closed on 2 January 2031."]
