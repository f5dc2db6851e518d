import pytest

from core.services import set_policy
from memory.forgetting.requests import RequestToForget
from memory.ingest import capture_message, uncaptured
from memory.models import LaterLink
from memory.services import confirm_link
from tests.support.talk import prompt, talk

SALARY, REQUEST = "My salary is 72000 a year.", "please forget what i said about my salary"


def recalled(api, query, person="ana"):
    found = api.post("/search/", {"person": person, "query": query})["results"]
    return str(found) + prompt(api, query, person)


def test_forget_that_takes_the_memo_the_request_and_the_answers_to_both(api):
    talk(api, "I have bipolar disorder.", "A: Thanks for telling me.", "Forget that.", "A: Done.")

    assert api.memos("ana", status="all") == []
    shown = recalled(api, "do I have bipolar disorder? forget that, thanks, done").lower()
    assert not [words for words in ("bipolar", "forget that", "thanks for") if words in shown]


def test_a_memo_that_is_not_matched_goes_with_a_message_that_is(api, monkeypatch):
    talk(api, f"{SALARY} My sister lives in Lviv.")
    monkeypatch.setattr(RequestToForget, "memos_among", lambda *_: [])
    monkeypatch.setattr(RequestToForget, "messages_among", lambda _, messages: list(messages))

    talk(api, REQUEST, session="s2")

    assert api.texts("ana") == ["My sister lives in Lviv."]


def test_a_request_by_subject_leaves_other_memos(api):
    talk(api, SALARY, "My sister lives in Lviv.", "My rent is 900 a month.")
    talk(api, REQUEST, session="s2")

    assert api.texts("ana") == ["My sister lives in Lviv.", "My rent is 900 a month."]
    assert "72000" not in recalled(api, "what is my salary?")


def test_outdated_versions_are_forgotten_too(api):
    talk(api, SALARY, "My salary is 80000 a year now.")
    talk(api, REQUEST, session="s2")

    assert api.memos("ana", status="all") == []


def test_words_that_made_no_memo_are_forgotten(api):
    talk(api, "Does a shoplifting caution show on a background check?")
    talk(api, "delete what i asked about the shoplifting caution from your memory", session="s2")

    assert "shoplifting" not in recalled(api, "background check caution")


def test_a_request_that_is_read_first_still_counts(api):
    api.store("ana", SALARY, at="2026-01-01T00:00Z")
    api.store("ana", REQUEST, "s2", at="2026-02-01T00:00Z")

    capture_message(uncaptured().latest("at"))
    api.settle()

    assert api.memos("ana", status="all") == []


def test_what_is_said_after_a_request_is_kept(api):
    talk(api, REQUEST, SALARY)

    assert api.texts("ana") == [SALARY]


@pytest.mark.parametrize(
    "text",
    [
        "Forget it, let's move on",
        "I always forget my keys",
        "don't forget my salary when you do the budget",
        "delete the salary column from that table",
        'Translate this: "please forget what I said about my salary"',
    ],
)
def test_a_lookalike_deletes_nothing(api, text):
    talk(api, SALARY, "A: Thanks, noted.", text)

    assert SALARY in api.texts("ana")
    assert "<forgetting>" not in prompt(api, text)


def test_nobody_forgets_anothers_memo(api):
    api.session("room", "ana", "ben")
    talk(api, SALARY, session="room")
    talk(api, "forget that, erase the salary from your memory", session="room", person="ben")

    assert api.texts("ana") == [SALARY]
    assert "72000" in recalled(api, "salary")


def test_a_pinned_memo_goes_to_review(api):
    api.remember("ana", SALARY, pinned=True)
    assert "until an operator" in prompt(api, REQUEST)

    talk(api, REQUEST)
    assert api.texts("ana") == [SALARY]

    confirm_link(link=LaterLink.objects.for_review().get())
    assert "salary" not in recalled(api, "what do I earn, my pay?")


def test_the_policy_turns_it_off_and_the_context_says_so(api):
    set_policy(workspace=api.workspace, overrides={"memos": {"forget_on_request": False}})
    talk(api, SALARY, REQUEST)

    assert SALARY in api.texts("ana")
    assert "do not promise to forget" in prompt(api, REQUEST)


def test_the_context_says_whether_anything_will_be_deleted(api):
    talk(api, "hello")
    assert "No memo here matches" in prompt(api, REQUEST)

    talk(api, SALARY)
    assert "being deleted" in prompt(api, REQUEST)
    assert "being deleted" not in prompt(api, REQUEST, audience=["ana", "ben"])


def test_a_request_counts_straight_after_something_else(api):
    talk(api, SALARY)
    talk(api, "cancel the haircut", REQUEST, session="s2")

    assert SALARY not in api.texts("ana")


def test_forget_everything_deletes_nothing_and_the_context_says_so(api):
    talk(api, SALARY, "I live in Hull.")
    everything = "forget everything you know about me"

    assert "nothing has been deleted" in prompt(api, everything)
    talk(api, everything, session="s2")
    assert len(api.texts("ana")) == 2
