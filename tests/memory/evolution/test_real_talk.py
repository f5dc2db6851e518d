"""Changes as people type them, sent as messages and judged by the memos and the prompt."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command

from core.errors import Clash
from memory.ingest import capture_message, uncaptured
from memory.models import Capture, LaterLink, Memo
from memory.services import confirm_link, dismiss_link
from tests.support.talk import prompt, talk

MONDAY = datetime(2031, 6, 2, 9, tzinfo=UTC)


def only(items):
    [item] = items
    return item


def test_a_new_dose_replaces_the_old(api):
    talk(api, "i take ramipril 5mg every morning")
    talk(api, "saw dr patel and hes put my ramipril up to 10mg", session="s2")

    assert "10mg" in str(api.texts("ana"))
    assert "5mg" not in str(api.texts("ana"))


def test_stopping_one_of_two_medicines_is_shown_beside_both(api):
    api.remember("ana", "i take ramipril and metformin", at="2020-01-01T00:00Z")
    talk(api, "ive stopped the metformin")

    shown = prompt(api, "what tablets am i on")
    assert "ramipril" in str(api.texts("ana"))
    assert "stopped the metformin" in shown


def test_a_death_told_with_a_pronoun_ends_the_earlier_memo(api):
    talk(api, "my brother arthur is in a care home")
    talk(api, "A: How is Arthur?", "he died last night", session="s2")

    assert "died" in str(api.texts("ana"))
    assert "care home" in only(api.texts("ana", status="superseded"))


def test_a_short_correction_moves_an_appointment(api):
    said = "ive got the dentist on wednesday at 11", "A: Noted.", "actually its thursday"
    talk(api, *said, at=MONDAY)

    loop = only(api.memos("ana"))
    assert (loop["kind"], loop["due_at"]) == ("open_loop", "2031-06-05T11:00:00Z")
    assert "dentist" in loop["text"]


def test_a_cancellation_closes_an_appointment(api):
    talk(api, "flu jab is booked for 4 dec", at=MONDAY)
    talk(api, "cancel the flu jab, i had it at the chemist", session="s2", at=MONDAY + timedelta(1))

    assert only(api.memos("ana", kind="open_loop"))["state"] == "done"


def test_a_daily_reminder_moves_to_another_hour(api):
    talk(api, "Remind me every day at 8am to take my ramipril.", at=MONDAY)
    talk(api, "Change the ramipril reminder to 10pm.", session="s2", at=MONDAY + timedelta(hours=1))

    loop = only(api.memos("ana"))
    assert loop["due_at"].endswith("T22:00:00Z")
    assert "DAILY" in loop["repeat"]


def test_a_daily_reminder_outlasts_one_dose_and_ends_when_called_off(api):
    talk(api, "Remind me every day at 8am to take my ramipril.")
    talk(api, "I took my ramipril.", session="s2")
    assert only(api.memos("ana", kind="open_loop"))["state"] == "active"

    talk(api, "you can cancel the ramipril reminder", session="s3")
    assert only(api.memos("ana", kind="open_loop"))["state"] == "done"


def test_an_instruction_is_replaced(api):
    talk(api, "use pnpm not npm")
    talk(api, "actually switch to bun, pnpm is too slow", session="s2")

    assert "bun" in only(api.texts("ana", kind="instruction"))


def test_a_correction_gives_the_new_value(api):
    talk(api, "I live in Leeds.", "A: How is life in Leeds?", "no that's wrong, its york")

    assert "york" in only(api.texts("ana")).lower()


@pytest.mark.parametrize("denial", ["that's wrong", "I don't live in Leeds, that's wrong."])
def test_a_denial_ends_a_memo_until_the_denial_is_deleted(api, denial):
    ids = talk(api, "I live in Leeds.", "A: How is life in Leeds?", denial)
    assert api.texts("ana") == []

    api.delete(f"/sessions/s1/messages/{ids[-1]}/")
    assert api.texts("ana") == ["I live in Leeds."]


def test_a_colleague_hands_over_what_a_note_says_they_own(api):
    api.session("general", kind="channel")
    talk(api, "Marco owns billing.", session="general")
    talk(api, "I'm handing billing over to Aisha.", session="general", person="marco")

    assert "Aisha" in only(api.texts())


@pytest.mark.parametrize(
    ("root", "reply", "old", "new"),
    [
        ("the rate limit is 100 req/min", "no its 600 since last month", "100", "600"),
        ("Decision: we use LaunchDarkly.", "too expensive. lets do unleash", "Darkly", "unleash"),
    ],
)
def test_a_reply_in_a_thread_replaces_its_note(api, root, reply, old, new):
    api.session("general", kind="channel")
    [id] = talk(api, root, session="general")
    api.thread("t", "general", id)
    talk(api, reply, session="t", person="ben")

    assert new in only(api.texts())
    assert old not in only(api.texts())


def test_an_agreement_changes_once_the_partner_says_yes(api):
    api.session("us", "ana", "ben", kind="partner")
    api.say("ana", "We agreed to have a check-in every Sunday.", "us", shared=True)
    api.say("ben", "can we do saturday instead", "us", shared=True)
    assert "Sunday" in only(api.texts("ana"))

    api.say("ana", "yeah saturday is fine", "us", shared=True)
    assert "saturday" in only(api.texts("ana")).lower()


def test_in_another_language_the_old_home_never_comes_without_the_new(api):
    talk(api, "vivo en madrid")
    talk(api, "me mudé a valencia la semana pasada", session="s2")

    for question in ("¿dónde vivo?", "qué hacer en madrid"):
        shown = prompt(api, question)
        assert "valencia" in shown or "madrid" not in shown
    assert "valencia" in prompt(api, "¿vivo en madrid?")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I drive a ford f150.", "Now I have 3 useless flash drives."),
        ("I'm aiming to cut dining out to $150 a month.", "I got it down to $180 in May."),
    ],
)
def test_shared_words_and_progress_replace_nothing(api, first, second):
    talk(api, first)
    before = only(api.memos("ana"))
    talk(api, second)

    after = api.get(f"/memos/{before['id']}/")
    assert (after["status"], after["state"]) == ("active", before["state"])


def test_the_persons_own_words_are_shown_with_what_they_replace(api):
    talk(api, "My parking spot is number 47.", "A: Noted.", "oops i meant 74")

    shown = prompt(api, "which parking spot is mine?")
    assert "74" in shown
    assert "parking spot" in shown


def test_a_change_counts_even_if_it_was_read_before_its_memo(api):
    api.store("ana", "I drive a Corolla.", at="2026-01-01T00:00Z")
    api.store("ana", "sold the old car, got a Leaf", "s2", at="2026-02-01T00:00Z")

    for message in uncaptured().order_by("-at"):
        capture_message(message)

    assert api.texts("ana", status="superseded") == ["I drive a Corolla."]


def test_a_new_secret_makes_neither_memo_nor_link(api):
    api.remember("ana", "My wifi password is on the fridge.", at="2020-01-01T00:00Z")
    talk(api, "changed it, my wifi password is tulip42 now")

    assert "tulip42" not in str(api.memos("ana", status="all"))


class TestLinks:
    @pytest.fixture
    def link(self, api):
        """A pinned memo is never replaced by talk, so even a plain change is only linked."""
        api.remember("ana", "I live in Berlin.", id="home", pinned=True, at="2020-01-01T00:00Z")
        api.say("ana", "I moved to Paris.", id="move", at="2021-01-01T00:00:00Z")
        return LaterLink.objects.get()

    def test_a_link_is_shown_with_its_memo_in_the_api_search_and_prompt(self, api, link):
        later = {
            "session": "s1",
            "message": "move",
            "text": "I moved to Paris.",
            "at": "2021-01-01T00:00:00Z",
        }
        assert api.get("/memos/home/")["later"] == [later]
        query = {"person": "ana", "query": "Berlin", "types": ["memo"]}
        assert "'message': 'move', 'text': 'I moved" in str(api.post("/search/", query))
        lines = prompt(api, "Any tips for Berlin?").splitlines()
        assert "Paris" in next(line for line in lines if "I live in Berlin." in line)

    def test_a_link_goes_with_its_message(self, api, link):
        api.delete("/sessions/s1/messages/move/")

        assert api.get("/memos/home/")["later"] == []

    def test_saying_the_memo_again_settles_it(self, api, link):
        api.remember("ana", "I live in Berlin.")

        assert api.get("/memos/home/")["later"] == []

    def test_confirming_it_replaces_the_memo_and_passes_on_the_pin(self, api, link):
        successor = confirm_link(link=link, operator="op")

        assert (successor.text, successor.pinned) == ("I moved to Paris.", True)
        assert api.get("/memos/home/")["superseded_by"] == successor.external_id
        with pytest.raises(Clash):
            confirm_link(link=link)

    def test_a_dismissed_link_is_not_made_again(self, api, link):
        dismiss_link(link=link)
        Capture.objects.update(compared=False)
        call_command("backfill_memos")

        assert api.get("/memos/home/")["later"] == []

    def test_a_private_correction_reaches_only_its_speaker(self, api):
        memo = api.remember(
            "ana", "I live in Berlin.", audience="workspace", at="2020-01-01T00:00Z"
        )
        talk(api, "I moved to Paris.")

        path = f"/memos/{memo['memo']['id']}/"
        assert only(api.get(path, person="ana")["later"])["text"] == "I moved to Paris."
        assert api.get(path, person="ben")["later"] == []
        assert "Paris" not in prompt(api, "Does Ana live in Berlin?", person="ben")
        with pytest.raises(Clash, match="Not everyone"):
            confirm_link(link=LaterLink.objects.get())

    def test_a_backfill_links_older_memos_and_changes_none(self, api):
        api.remember("ana", "I drive a Corolla.", id="car", at="2020-01-01T00:00Z")
        api.store("ana", "sold the old car, got a Leaf")
        Capture.objects.create(message=uncaptured().get())
        api.settle()

        call_command("backfill_memos")

        assert only(api.get("/memos/car/")["later"])["text"] == "sold the old car, got a Leaf"
        assert [memo.status for memo in Memo.objects.all()] == ["active"]


def test_an_appointment_never_loses_its_time(api):
    talk(api, "ive got the dentist on 14 june at 3pm", at=MONDAY)
    talk(api, "dentist rang, they moved it again", session="s2", at=MONDAY + timedelta(days=1))

    assert all(memo["due_at"] for memo in api.memos("ana", kind="open_loop"))
    assert api.memos("ana", kind="open_loop")


RUN_ON = "no more corolla for me, also I'm allergic to latex"


@pytest.mark.parametrize("verbatim", [True, False])
def test_deleting_own_words_or_a_statement_within_them_deletes_both(api, verbatim):
    talk(api, "I drive a Corolla.")
    talk(api, RUN_ON, session="s2")
    both = Memo.objects.filter(text__contains="latex")
    assert sorted(memo.verbatim for memo in both) == [False, True]

    api.send("delete", f"/memos/{both.get(verbatim=verbatim).external_id}/")
    api.settle()

    assert "latex" not in str(api.memos("ana", status="all")) + prompt(api, "any allergies?")


def test_own_words_leave_out_a_sentence_that_has_its_own_memo(api):
    talk(api, "I drive a Corolla.")
    talk(api, "I'm allergic to latex. sold the corolla, got a leaf", session="s2")

    assert only(text for text in api.texts("ana") if "latex" in text) == "I'm allergic to latex."
    assert "leaf" in str(api.texts("ana"))


def test_a_name_typed_without_its_capital_is_the_same_name(api):
    talk(api, "I use Jira for tickets.")
    talk(api, "we dumped jira", session="s2")

    assert api.texts("ana", status="superseded") == ["I use Jira for tickets."]
