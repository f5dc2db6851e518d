"""Side routes round the promises: what is private or withdrawn stays so."""

import pytest

from conversations.models import Message
from memory.models import Memo
from memory.services import withhold_message
from tests.context.chat.test_completions import PATH, ask, chunk
from tests.support.upstream import Raw

LUPUS = "I was diagnosed with lupus."
DOSE, NEW_DOSE = "I take 50 mg of sertraline.", "I take 100 mg of sertraline."


def recalled(api, person, query):
    hits = api.post("/search/", {"person": person, "query": query})["results"]
    return {hit["text"]: hit["outdated"] for hit in hits}


def withheld():
    return set(Message.objects.filter(withheld=True).values_list("text", flat=True))


def answer(api, text, session="s1", person=None):
    api.store(person, text, session, role="assistant")


def change(api, **fields):
    return api.patch(f"/memos/{Memo.objects.get().external_id}/", fields)


def edit(api, text):
    api.patch("/sessions/s1/messages/m1/", {"text": text})
    api.settle()


@pytest.mark.parametrize("source", ["m1", "m2"])
def test_a_redacted_shared_memo_never_goes_back_to_its_private_wording(api, source):
    api.say("ana", LUPUS, id="m1")
    api.say("ana", LUPUS, id="m2")
    change(api, text="I have a long illness.", audience=["ana", "eva"])

    api.delete(f"/sessions/s1/messages/{source}/")

    assert api.texts("eva") == ["I have a long illness."]


def test_a_shared_memo_that_has_to_take_other_words_is_no_longer_shared(api):
    api.say("ana", "I'm afraid of flying.", id="m1")
    api.say("ana", "I'm scared of flying.")
    change(api, audience=["ana", "eva"])

    api.delete("/sessions/s1/messages/m1/")

    assert (api.texts("ana"), api.texts("eva")) == (["I'm scared of flying."], [])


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


def test_a_deleted_message_takes_the_assistants_repeats_of_it(api):
    api.say("ana", LUPUS, id="m1")
    answer(api, "I am sorry about that diagnosis.")
    api.store("ana", "Any tips for the beach?", "s2")
    answer(api, "Given your lupus, stay in the shade.", "s2")
    answer(api, "And bring water.", "s2")

    api.delete("/sessions/s1/messages/m1/")

    assert withheld() == {
        "I am sorry about that diagnosis.",
        "Given your lupus, stay in the shade.",
    }


def test_a_deleted_message_that_made_no_memo_takes_a_repeat_in_other_words(api):
    api.store("ana", "turns out it's sesame that I'm allergic to", id="m1")
    for text in ("You are severely allergic to sesame.", "Sesame oil burns easily."):
        answer(api, text, "s2", "ana")

    api.delete("/sessions/s1/messages/m1/")

    assert withheld() == {"You are severely allergic to sesame."}


@pytest.mark.parametrize(
    ("edited", "silenced"),
    [
        ("I was diagnosed with flu.", True),
        ("I was never diagnosed with lupus.", True),
        (f"{LUPUS} Any tips?", False),
    ],
)
def test_an_edit_withholds_an_answer_only_if_it_repeats_what_changed(api, edited, silenced):
    api.say("ana", LUPUS, id="m1")
    answer(api, "So you were diagnosed with lupus.")

    edit(api, edited)

    assert bool(withheld()) == silenced


def test_unsharing_a_message_takes_its_echo_and_its_edited_memo_from_the_partner(api):
    api.session("us", "ana", "ben", kind="partner")
    api.say("ana", DOSE, "us", id="m1", shared=True)
    api.store("ana", "So you take sertraline.", "us", role="assistant", shared=True)
    change(api, text=NEW_DOSE, pinned=True)

    api.patch("/sessions/us/messages/m1/", {"shared": False})
    api.settle()

    assert recalled(api, "ben", "sertraline") == {}
    assert [(memo["text"], memo["pinned"]) for memo in api.memos("ana")] == [(NEW_DOSE, True)]


def test_unsharing_a_memo_withholds_what_the_assistant_told_its_other_reader(api):
    api.say("ana", LUPUS)
    change(api, audience=["ana", "eva"])
    answer(api, "Ana was diagnosed with lupus.", "s2", "eva")

    change(api, audience=["ana"])

    assert recalled(api, "eva", "lupus") == {}
    assert recalled(api, "ana", "lupus") == {LUPUS: False}
