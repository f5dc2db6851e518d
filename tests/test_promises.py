"""Side routes round the promises: private stays private, and corrected stays corrected."""

import pytest

from conversations.models import Message
from memory.models import Memo
from memory.services import withhold_message
from tests.context.chat.test_completions import PATH, ask, chunk
from tests.support.upstream import Raw

LUPUS = "I was diagnosed with lupus."


def recalled(api, person, query):
    hits = api.post("/search/", {"person": person, "query": query})["results"]
    return {hit["text"]: hit["outdated"] for hit in hits}


def withheld():
    return set(Message.objects.filter(withheld=True).values_list("text", flat=True))


def answer(api, text, session="s1", person=None):
    api.store(person, text, session, role="assistant")


@pytest.mark.parametrize("loss", ["/sessions/group/messages/root/", "/people/ana/"])
def test_a_thread_that_lost_its_root_still_follows_its_parent(api, loss):
    api.session("group", "ana", "ben", "eva")
    api.store("ana", "Shall we plan the trip?", "group", id="root")
    api.thread("trip", "group", "root")

    api.delete(loss)
    api.delete("/sessions/group/people/ben/")
    api.store("eva", "We leave on Friday.", "trip")

    assert api.get("/sessions/trip/messages/", person="ben")["results"] == []
    for outsider in ("ben", "zoe"):
        api.put(f"/sessions/trip/people/{outsider}/", expect=409)


def test_someone_taken_out_of_a_session_cannot_be_put_back_into_its_thread(api):
    api.session("group", "ana", "ben")
    api.store("ana", "Shall we plan the trip?", "group", id="root")
    api.thread("trip", "group", "root")

    api.delete("/sessions/group/people/ben/")

    api.put("/sessions/trip/people/ben/", expect=409)


def test_a_thread_of_a_deleted_thread_follows_the_first_session(api):
    api.session("group", "ana", "ben")
    api.store("ana", "Shall we plan the trip?", "group", id="root")
    api.thread("trip", "group", "root")
    api.store("ana", "Which hotel?", "trip", id="root")
    api.thread("hotel", "trip", "root")

    api.delete("/sessions/trip/")
    api.delete("/sessions/group/people/ben/")

    assert api.get("/sessions/hotel/")["people"] == ["ana"]


def test_a_reply_made_with_a_memo_that_was_deleted_meanwhile_is_withheld(api, upstream):
    api.remember("ana", LUPUS, id="memo")
    upstream.script(Raw([chunk(content="You have an autoimmune disease.")]))
    question = ask("What was I diagnosed with?", stream=True)
    response = api.client.post(f"/api/v1{PATH}", question, format="json")

    api.delete("/memos/memo/")
    list(response.streaming_content)

    assert "lupus" in str(upstream.requests)
    assert withheld() == {"You have an autoimmune disease."}


@pytest.mark.parametrize("audience", [["ana"], ["ana", "ben"]])
def test_a_memo_goes_with_the_last_of_its_audience(api, audience):
    api.post("/memos/", {"text": "The spare key is under the gnome.", "audience": audience})

    for person in audience:
        assert Memo.objects.exists()
        api.delete(f"/people/{person}/")

    assert not Memo.objects.exists()


def test_a_deleted_memo_takes_an_answer_that_leans_on_its_question(api):
    api.session("general", kind="channel")
    api.say(
        "mei", "To reset the staging database, run make reset-db and then make seed.", "general"
    )
    api.store("jonas", "How do I reset the staging database?", "general")
    answer(api, "Run make reset-db, and then make seed.", "general")
    api.store("jonas", "Which day do we deploy?", "general")
    answer(api, "On Tuesdays.", "general")

    api.delete(f"/memos/{Memo.objects.get().external_id}/")

    assert "Run make reset-db, and then make seed." in withheld()
    assert "On Tuesdays." not in withheld()


def test_a_withheld_message_takes_its_answers_even_those_yet_to_come(api):
    said, again = "the garden gate sticks badly", "As you said, the garden gate sticks badly."
    api.store("ana", said, id="m1")
    answer(api, "Try oil.")
    answer(api, again, "s2", "ana")

    withhold_message(message=Message.objects.get(external_id="m1"))
    answer(api, "Or a new hinge.")
    api.store("ana", "Any news?")
    answer(api, "None.")

    assert withheld() == {said, "Try oil.", again, "Or a new hinge."}
    assert "Or a new hinge." not in recalled(api, "ana", "hinge")
