"""Side routes round the promises: private stays private, and corrected stays corrected."""

import io

import pytest
from django.core.management import call_command

from conversations.models import Message
from memory.models import Memo
from memory.services import archive_memo, merge_memos, withhold_message
from operations.exporting import export_data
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


def test_an_edit_outdates_the_memos_source_and_its_echo(api):
    api.say("ana", DOSE)
    answer(api, echo := "So you take 50 mg of sertraline.")

    assert change(api, text=NEW_DOSE)["reinforcement_count"] == 1
    api.settle()

    assert recalled(api, "ana", "sertraline") == {NEW_DOSE: False, DOSE: True, echo: True}
    block = api.post("/context/", {"person": "ana", "text": "Do I take 50 mg of sertraline?"})[
        "block"
    ]
    assert all("outdated" in line for line in block.splitlines() if "50 mg" in line)

    change(api, text=DOSE)
    assert recalled(api, "ana", "sertraline") == {DOSE: False, echo: False}


def test_archiving_on_request_outdates_its_source_until_it_is_restored(api):
    api.say("ana", DOSE)

    archive_memo(memo=Memo.objects.get(), operator="admin")
    assert recalled(api, "ana", "sertraline") == {DOSE: True}

    change(api, status="active")
    assert recalled(api, "ana", "sertraline") == {DOSE: False}


def test_a_memo_that_has_only_faded_leaves_its_source_current(api):
    api.say("ana", DOSE)
    Memo.objects.update(status="archived")

    assert recalled(api, "ana", "sertraline") == {DOSE: False}


def test_merging_in_an_ended_memo_leaves_its_source_outdated(api):
    api.say("ana", "I live in Berlin.")
    api.say("ana", "I live in Paris.")
    berlin, paris = Memo.objects.order_by("pk")

    merge_memos(keep=paris, others=[berlin])

    assert recalled(api, "ana", "live")["I live in Berlin."]


def test_an_echo_that_is_stored_late_is_outdated_too(api):
    api.say("ana", "I live in Berlin.", at="2026-01-01T10:00Z")
    api.say("ana", "I live in Paris.", at="2026-03-01T10:00Z")

    api.say("ana", "Enjoy Berlin!", role="assistant", at="2026-01-01T10:01Z")

    assert recalled(api, "ana", "Berlin")["Enjoy Berlin!"]


@pytest.mark.parametrize("deleted", [["m1"], ["m1", "m2"]])
def test_an_edit_outlives_the_memos_sources(api, deleted):
    api.say("ana", DOSE, id="m1")
    api.say("ana", DOSE, id="m2")
    change(api, text=NEW_DOSE, metadata={"by": "nurse"})

    for id in deleted:
        api.delete(f"/sessions/s1/messages/{id}/")

    [memo] = api.memos("ana")
    assert (memo["text"], memo["metadata"]) == (NEW_DOSE, {"by": "nurse"})
    assert "50" not in str(
        [e["old_text"] for e in api.get(f"/memos/{memo['id']}/history/")["results"]]
    )


@pytest.mark.parametrize("correction", [{"text": NEW_DOSE}, {"status": "archived"}])
def test_a_repeat_in_a_thread_stays_corrected_when_what_it_repeats_is_deleted(api, correction):
    api.say("ana", DOSE, id="m1")
    api.thread("t1", "s1", "m1")
    api.say("ana", DOSE, "t1")
    change(api, **correction)

    api.delete("/sessions/s1/messages/m1/")
    api.settle()

    assert DOSE not in api.texts("ana")
    assert recalled(api, "ana", "sertraline")[DOSE]


@pytest.mark.parametrize(
    ("typed", "mended", "shared"),
    [
        ("I'm allergic to penicilin.", "I'm allergic to penicillin.", True),
        (DOSE, NEW_DOSE, True),
        ("I'm allergic to nuts.", "I'm allergic to latex.", False),
    ],
)
def test_a_memo_keeps_what_was_set_on_it_when_its_message_is_mended(api, typed, mended, shared):
    api.say("ana", typed, id="m1")
    before = change(api, pinned=True, audience=["ana", "eva"], metadata={"by": "nurse"})

    edit(api, mended)

    [memo] = api.memos("ana", status="all")
    assert (memo["id"], memo["text"]) == (before["id"], mended)
    assert (memo["pinned"], memo["metadata"]) == (True, {"by": "nurse"})
    assert api.texts("eva") == [mended] * shared


def test_a_pinned_memo_goes_when_its_message_no_longer_says_it(api):
    api.say("ana", LUPUS, id="m1")
    change(api, pinned=True)

    edit(api, "Hello there!")

    assert not Memo.objects.exists()


def test_mending_a_typo_does_not_undo_a_correction(api):
    api.say("ana", "I take 50 mg of sertralin.", id="m1")
    change(api, text=NEW_DOSE)

    edit(api, DOSE)

    assert api.texts("ana", status="all") == [NEW_DOSE]
    assert recalled(api, "ana", "sertraline")[DOSE]


def test_an_export_made_while_a_recapture_waits_yields_the_other_memos(api, outsider, tmp_path):
    sister = "My sister Olya lives in Lviv."
    api.say("ana", f"{LUPUS} {sister}", id="m1")
    api.delete(f"/memos/{Memo.objects.get(text=LUPUS).external_id}/")
    api.patch("/sessions/s1/messages/m1/", {"text": f"Hello! {LUPUS} {sister}"})

    with (file := tmp_path / "ours.json").open("wb") as out:
        export_data(workspace=api.workspace, person=None, out=out)
    call_command("import_history", file, "--workspace", "theirs", stdout=io.StringIO())
    outsider.settle()

    assert outsider.texts("ana", status="all") == [sister]
