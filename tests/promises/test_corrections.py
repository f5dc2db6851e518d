"""Side routes round the promises: what was corrected stays corrected."""

import io

import pytest
from django.core.management import call_command

from memory.models import Memo
from memory.services import archive_memo, merge_memos
from operations.exporting import export_data
from tests.promises.test_side_routes import (
    DOSE,
    LUPUS,
    NEW_DOSE,
    answer,
    change,
    edit,
    recalled,
)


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


def test_an_echo_of_an_edited_message_is_outdated_by_what_was_said_before_the_edit(api):
    api.say("ana", "Good morning.", id="m1")
    api.say("ana", "I live in Paris.")
    api.patch("/sessions/s1/messages/m1/", {"text": "I live in Berlin."})
    answer(api, "So you live in Berlin.", "s2", "ana")
    api.settle()

    assert recalled(api, "ana", "Berlin")["So you live in Berlin."]


def test_an_echo_is_outdated_if_it_came_before_the_change_was_noticed(api):
    api.say("ana", "I live in Berlin.")
    api.store("ana", "I live in Paris.", "s2")
    api.store("ana", "So you live in Berlin.", "s3", role="assistant")
    api.settle()

    assert recalled(api, "ana", "Berlin")["So you live in Berlin."]


def test_an_echo_stays_outdated_when_its_memo_is_merged_into_one_that_then_ends(api):
    api.say("ana", "I live in Berlin.")
    api.store("ana", "I live in Paris.", "s2")
    api.store("ana", "So you live in Berlin.", "s3", role="assistant")
    api.settle()
    berlin, paris = Memo.objects.order_by("pk")

    archive_memo(memo=merge_memos(keep=paris, others=[berlin]), operator="admin")
    api.settle()

    assert recalled(api, "ana", "Berlin")["So you live in Berlin."]


def test_an_echo_to_those_who_have_the_message_but_not_its_memo_shares_the_memos_fate(api):
    api.session("s1", "ana", "ben")
    api.say("ana", DOSE)
    memo = change(api, text=NEW_DOSE, audience=["ana"])

    answer(api, echo := "So you take 50 mg of sertraline.", "s1", "ana")
    api.settle()
    assert recalled(api, "ana", "sertraline")[echo]

    answer(api, "Ana takes 50 mg of sertraline.", "s2", "ben")
    api.delete(f"/memos/{memo['id']}/")
    assert recalled(api, "ben", "sertraline") == {}


def test_a_message_that_is_read_again_does_not_bring_back_what_was_corrected(api):
    api.say("ana", "I live in Berlin.", "s0")
    berlin = change(api, pinned=True)
    api.say("ana", "I live in Paris.", id="m1")
    [paris] = [memo for memo in api.memos("ana") if "Paris" in memo["text"]]
    api.patch(f"/memos/{paris['id']}/", {"text": "I have a flat in Rome."})
    api.patch(f"/memos/{berlin['id']}/", {"pinned": False})

    api.patch("/sessions/s1/messages/m1/", {"text": "Hello! I live in Paris."})
    api.settle()

    texts = {memo["text"] for memo in api.memos("ana")}
    assert texts == {"I live in Berlin.", "I have a flat in Rome."}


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
