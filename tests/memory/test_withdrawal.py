from conversations.models import Message
from memory.ingest import capture_message, uncaptured
from memory.models import Capture, Memo, MemoChange


def test_a_deleted_message_takes_its_memo_with_it_before_the_call_returns(api):
    api.say("ana", "I'm allergic to penicillin.", id="m1")

    api.delete("/sessions/s1/messages/m1/")

    assert api.memos("ana", status="all") == []


def test_a_memo_is_rebuilt_from_its_other_sources(api):
    api.say("ana", "I'm afraid of flying.", id="m1")
    api.say("ana", "I'm scared of flying.", id="m2")

    api.delete("/sessions/s1/messages/m1/")

    [memo] = api.memos("ana")
    assert (memo["text"], memo["reinforcement_count"]) == ("I'm scared of flying.", 1)
    assert "afraid" not in str(list(MemoChange.objects.values()))


def test_a_memo_holds_again_when_what_replaced_it_is_deleted(api):
    api.say("ana", "I live in Berlin.")
    api.say("ana", "I live in Paris.", id="m2")

    api.delete("/sessions/s1/messages/m2/")

    assert api.texts("ana") == ["I live in Berlin."]
    assert "paris" not in str(list(MemoChange.objects.values())).lower()


def test_deleting_the_middle_of_a_chain_joins_its_ends(api):
    for id, city in enumerate(["Berlin", "Paris", "Rome"]):
        api.say("ana", f"I live in {city}.", id=str(id))

    api.delete("/sessions/s1/messages/1/")

    berlin, rome = api.memos("ana", status="all")
    assert (berlin["superseded_by"], berlin["held_until"]) == (rome["id"], rome["held_from"])


def test_losing_its_latest_anchor_can_reverse_a_supersession(api):
    api.say("ana", "I live in Berlin.", at="2026-01-01T00:00Z")
    api.say("ana", "I live in Berlin.", at="2026-03-01T00:00Z", id="again")
    api.say("ana", "I live in Paris.", at="2026-02-01T00:00Z")

    api.delete("/sessions/s1/messages/again/")

    assert api.texts("ana") == ["I live in Paris."]


def test_an_edit_replaces_the_memo(api):
    api.say("ana", "I live in Berlin.", id="m1")

    api.patch("/sessions/s1/messages/m1/", {"text": "I live in Paris."})
    assert api.memos("ana", status="all") == []
    api.settle()

    assert api.texts("ana", status="all") == ["I live in Paris."]


def test_unsharing_a_message_takes_its_memo_back_into_its_lane(api):
    api.session("us", "ana", "ben", kind="partner")
    api.say("ana", "I'm allergic to penicillin.", "us", id="m1", shared=True)
    assert api.memos("ben")

    api.patch("/sessions/us/messages/m1/", {"shared": False})
    assert api.memos("ben") == []
    api.settle()

    assert api.memos("ben") == []
    assert [memo["audience"] for memo in api.memos("ana")] == [["ana"]]


def test_a_job_in_flight_does_not_bring_back_a_deleted_message(api):
    api.store("ana", "I'm allergic to penicillin.", id="m1")
    [in_flight] = uncaptured()

    api.delete("/sessions/s1/messages/m1/")
    capture_message(in_flight)

    assert not Memo.objects.exists()


def test_a_job_in_flight_does_not_keep_the_words_from_before_an_edit(api):
    api.store("ana", "I live in Berlin.", id="m1")
    [in_flight] = uncaptured()

    api.patch("/sessions/s1/messages/m1/", {"text": "I live in Paris."})
    capture_message(in_flight)
    api.settle()

    assert api.texts("ana", status="all") == ["I live in Paris."]


def test_a_goal_reopens_when_the_message_that_closed_it_is_deleted(api):
    api.say("ana", "My goal is to pay off the credit card.")
    api.say("ana", "I finally paid off the credit card!", id="m2")

    api.delete("/sessions/s1/messages/m2/")

    assert [memo["state"] for memo in api.memos("ana")] == ["active"]


def test_a_deleted_memo_is_yielded_no_more_until_it_is_said_again(api):
    api.say("ana", "I'm allergic to penicillin. My sister Olya lives in Lviv.")
    allergy, sister = api.memos("ana")

    api.delete(f"/memos/{allergy['id']}/")
    Capture.objects.all().delete()
    capture_message(Message.objects.get())
    assert api.memos("ana") == [sister]

    api.say("ana", "I'm allergic to penicillin.")
    assert len(api.memos("ana")) == 2


def test_erasure_leaves_a_note_that_someone_else_also_made_in_their_words(api):
    api.remember("ana", "Billing uses PostgreSQL.", kind="note", audience="workspace")
    api.remember("ben", "billing uses PostgreSQL", kind="note", audience="workspace")

    api.delete("/people/ana/")

    assert [(m["person"], m["text"]) for m in api.memos()] == [("ben", "billing uses PostgreSQL")]


def test_a_deleted_memo_does_not_return_through_the_assistants_echo(api):
    api.say("ana", "I'm allergic to penicillin.")
    api.say(None, "Noted, no penicillin.", role="assistant")
    api.say("ana", "Thanks. Any tips for a cold?")
    api.say(None, "Rest, and drink tea.", role="assistant")
    api.say("ana", "Careful: you are allergic to penicillin.", "later", role="assistant")
    api.say("ben", "Ben, you are allergic to penicillin.", "other", role="assistant")

    api.delete(f"/memos/{api.memos('ana')[0]['id']}/")

    context = api.post("/context/", {"person": "ana", "session": "s1", "text": "Any allergies?"})
    assert "penicillin" not in str(context)
    assert {message.text for message in Message.objects.filter(withheld=False)} == {
        "Thanks. Any tips for a cold?",
        "Rest, and drink tea.",
        "Ben, you are allergic to penicillin.",
    }
