import pytest

from conversations.models import Message
from memory.capture import extract
from memory.models import Capture, Memo, Recapture
from memory.recapture import run
from memory.services import delete_memo

pytestmark = pytest.mark.slow

ALLERGY, SISTER = "I'm allergic to penicillin.", "My sister Olya lives in Lviv."
BOTH = f"{ALLERGY} {SISTER}"


def forget(word):
    delete_memo(memo=Memo.objects.get(text__contains=word))


def edit(api, text, id="m1", session="s1"):
    api.patch(f"/sessions/{session}/messages/{id}/", {"text": text})


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        (f"Hello! {BOTH}", [SISTER]),
        (f"I have a penicillin allergy. {SISTER}", [SISTER]),
        (f"I'm alergic to penicilin. {SISTER}", [SISTER]),
        (f"{ALLERGY} My sister Olya lives in Kyiv.", ["My sister Olya lives in Kyiv."]),
        (f"{BOTH} I play the accordion.", [SISTER, "I play the accordion."]),
        (ALLERGY, []),
    ],
)
def test_an_edit_yields_what_it_states_apart_from_the_deleted_memo(api, edited, left):
    api.say("ana", BOTH, id="m1")
    forget("penicillin")

    edit(api, edited)
    api.settle()

    assert api.texts("ana", status="all") == left
    assert Message.objects.get().withheld
    assert not Recapture.objects.exists()


@pytest.mark.parametrize(
    ("text", "word", "left"),
    [
        ("I live in Leeds and work as a nurse.", "nurse", "I live in Leeds."),
        ("I live in Lviv. My sister lives in Lviv.", "I live", "My sister lives in Lviv."),
        ("I'm allergic to nuts. I'm allergic to cats.", "nuts", "I'm allergic to cats."),
    ],
)
def test_a_deleted_memo_is_told_from_a_neighbour_that_is_like_it(api, text, word, left):
    api.say("ana", text, id="m1")
    forget(word)

    edit(api, f"{text} Thanks!")
    api.settle()

    assert api.texts("ana") == [left]


@pytest.mark.parametrize("waits", [True, False])
def test_it_holds_through_a_second_edit(api, waits):
    api.say("ana", BOTH, id="m1")
    forget("penicillin")

    edit(api, f"{BOTH} I play the accordion.")
    if waits:
        api.settle()
    edit(api, f"Hello! {BOTH} I play the accordion.")
    api.settle()

    assert api.texts("ana") == [SISTER, "I play the accordion."]


def test_unsharing_takes_the_other_memos_back_into_their_lane(api):
    api.session("us", "ana", "ben", kind="partner")
    api.say("ana", BOTH, "us", id="m1", shared=True)
    forget("penicillin")

    api.patch("/sessions/us/messages/m1/", {"shared": False})
    assert api.memos("ben") == []
    api.settle()

    assert [(m["text"], m["audience"]) for m in api.memos("ana")] == [(SISTER, ["ana"])]


def test_a_memo_that_leaned_on_an_edited_message_returns(api):
    api.say("ana", "I have a dog.", id="m1")
    api.say("ana", f"His name is Max. {ALLERGY}")
    forget("penicillin")

    edit(api, "Hello! I have a dog.")
    assert "dog" not in str(list(Recapture.objects.values()))
    api.settle()

    assert sorted(api.texts("ana")) == ["I have a dog.", "My dog's name is Max."]


def test_a_goal_that_the_message_closed_is_closed_again(api):
    api.say("ana", "My goal is to pay off the credit card.")
    api.say("ana", f"I finally paid off the credit card! {ALLERGY}", id="m1")
    forget("penicillin")

    edit(api, f"Hello! I finally paid off the credit card! {ALLERGY}")
    api.settle()

    assert Memo.objects.get(kind="goal").state == "done"


def test_a_correction_in_its_thread_is_made_again(api):
    text = "We decided to deploy on Tuesdays. We decided to use Saffron for billing."
    api.session("general", kind="channel")
    api.say("ana", text, "general", id="m1")
    api.thread("t", "general", "m1")
    api.say("ben", "No, Thursdays.", "t")
    forget("Saffron")

    edit(api, f"{text} Thanks!", session="general")
    api.settle()

    assert api.texts() == ["We decided to deploy on Thursdays."]


def test_deleting_a_memo_while_its_message_is_half_captured_loses_no_other(api):
    api.say("ana", BOTH)
    Memo.objects.filter(text=SISTER).delete()
    Capture.objects.all().delete()

    forget("penicillin")
    api.settle()

    assert api.texts("ana") == [SISTER]


@pytest.mark.parametrize(
    "again", [ALLERGY, "I have a penicillin allergy.", "As I said, I'm allergic to penicillin!"]
)
def test_a_deleted_memo_does_not_return_through_a_message_that_was_still_waiting(api, again):
    api.say("ana", ALLERGY)
    api.store("ana", f"{again} {SISTER}", "s2")

    forget("penicillin")
    api.settle()

    assert api.texts("ana", status="all") == [SISTER]
    found = api.post("/search/", {"person": "ana", "query": "penicillin"})["results"]
    assert [hit["text"] for hit in found] == [SISTER]
    assert not Recapture.objects.exists()


def test_neither_of_two_deleted_memos_returns_through_one_waiting_message(api):
    api.say("ana", ALLERGY)
    api.say("ana", SISTER)
    api.store("ana", f"{BOTH} I play the accordion.", "s2")

    forget("penicillin")
    forget("Olya")
    api.settle()

    assert api.texts("ana", status="all") == ["I play the accordion."]


def test_a_waiting_sentence_keeps_what_it_says_beside_the_deleted_memo(api):
    api.say("ana", ALLERGY)
    api.store("ana", "I'm allergic to penicillin, and my sister Olya lives in Lviv.", "s2")

    forget("penicillin")
    api.settle()

    assert api.texts("ana", status="all") == [SISTER]


def test_a_waiting_message_that_only_begins_like_the_deleted_memo_is_kept(api):
    deleted, waiting = "I have a dog.", "I have a dog allergy."
    api.say("ana", deleted)
    api.store("ana", waiting, "s2")

    forget(deleted)
    api.settle()

    assert api.texts("ana") == [waiting]
    assert not Message.objects.get(text=waiting).withheld


@pytest.mark.parametrize(
    "tail",
    [" now", " so the vet on the corner of our street had to find other pills for our old cat"],
)
def test_a_deleted_memo_does_not_return_inside_a_longer_statement(api, tail):
    api.say("ana", ALLERGY)
    api.store("ana", ALLERGY.replace(".", f"{tail}."), "s2")

    forget("penicillin")
    api.settle()

    assert not Memo.objects.filter(text__contains="penicillin").exists()


def test_deleting_a_memo_leaves_waiting_messages_that_say_something_else(api):
    api.say("ana", "I live in Berlin.")
    api.store("ana", "My sister lives in Berlin.", "s2")
    api.store("ben", "I live in Berlin.", "s3")

    forget("Berlin")
    api.settle()

    assert api.texts("ana") == ["My sister lives in Berlin."]
    assert api.texts("ben") == ["I live in Berlin."]
    assert Message.objects.filter(withheld=True).count() == 1


def test_a_job_in_flight_does_not_keep_the_words_from_before_another_edit(api, monkeypatch):
    api.say("ana", BOTH, id="m1")
    forget("penicillin")
    edit(api, f"Hello! {BOTH}")

    def edit_then_extract(workspace, utterance):
        edit(api, f"{ALLERGY} My sister Olya lives in Kyiv.")
        return extract(workspace, utterance)

    monkeypatch.setattr(run, "extract", edit_then_extract)
    api.settle()

    assert api.texts("ana", status="all") == ["My sister Olya lives in Kyiv."]


def test_deleting_the_message_leaves_none_of_its_words_waiting(api):
    api.say("ana", BOTH, id="m1")
    forget("penicillin")
    edit(api, f"Hello! {BOTH}")

    api.delete("/sessions/s1/messages/m1/")

    assert not Recapture.objects.exists()
    api.settle()
    assert not Memo.objects.exists()


def test_erasing_a_person_leaves_none_of_their_words_waiting(api):
    api.say("ana", ALLERGY)
    api.store("ana", BOTH, "s2")
    forget("penicillin")
    assert "penicillin" in str(list(Recapture.objects.values()))

    api.delete("/people/ana/")

    assert not Recapture.objects.exists()
    api.settle()
    assert not Memo.objects.exists()
