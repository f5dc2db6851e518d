import pytest

from context.retrieval.references import detect_references
from tests.context.scenes import OFF_TOPIC, OLYA, ago, chat, context, note, staged, store, texts

ASK = "Where does my sister live?"
DEAL = "Ben cooks on Sundays and Ana does the shopping."
NEED = "I need a quiet hour after work."


def test_a_fact_from_one_session_is_in_the_prompt_of_another_and_nobody_elses(api, outsider):
    store(api, "s0", [OLYA])
    api.session("s1", "ana")
    assert context(api, ASK, session="s1")["messages"][0]["content"].count(OLYA) == 1
    assert "Lviv" not in str(context(api, ASK, person="ben"))
    assert "Lviv" not in str(context(outsider, ASK))


@pytest.mark.parametrize("text", ["But I thought we agreed…", "Hm, I assumed otherwise."])
def test_an_agreement_from_months_before_returns_on_a_bare_reference(api, text):
    note(api, DEAL, "agreement", audience=["ana", "ben"], at=ago(days=150))
    session = staged(api, 2, turn=2)
    answer = context(api, text, person="ben", session=session)
    assert texts(answer["memos"]) == [DEAL]
    assert "5 months ago" in answer["block"]
    assert answer["references"][0]["type"] == "agreement"
    assert context(api, OFF_TOPIC, person="ben", session=session)["memos"] == []


def test_the_agreement_that_is_meant_ranks_above_newer_ones(api):
    note(api, DEAL, "agreement", at=ago(days=150))
    for chore in ("walks the dog", "pays the rent", "books the holidays", "waters the plants"):
        note(api, f"Ben {chore}.", "agreement")
    assert texts(context(api, "But I thought we agreed who cooks?")["memos"])[0] == DEAL


@pytest.mark.parametrize(("stage", "expected"), [(2, set()), (3, {NEED, DEAL}), (4, {NEED, DEAL})])
def test_the_plan_runs_at_full_depth_and_within_the_lane(api, stage, expected):
    note(api, NEED, "need")
    note(api, DEAL, "agreement", person="ben", audience=["ana", "ben"])
    note(api, "I need more praise.", "need", person="ben")
    answer = context(api, "Okay.", session=staged(api, stage, turn=2))
    assert set(texts(answer["memos"])) == expected


def test_a_pronoun_is_searched_with_the_message_before_it(api):
    note(api, "Olya is allergic to lilies.")
    api.store("ana", "Olya visits on Friday.")
    answer = context(api, "What should I get her?", session="s1")
    assert texts(answer["memos"]) == ["Olya is allergic to lilies."]


def test_messages_with_no_session_are_recalled_but_not_as_their_own_echo(api):
    api.say("ana", "Did the plumber fix the boiler?", session=None, id="m1")
    assert [hit["id"] for hit in context(api, "The plumber and the boiler.")["recalled"]] == ["m1"]
    assert context(api, message="m1")["recalled"] == []


def test_reflections_are_recalled_linked_ones_first_and_only_for_their_person(api):
    session = staged(api, 2, turn=2)
    api.session("linked", "ana", kind="reflection", linked_session=session)
    api.session("other", "ana", kind="reflection")
    store(api, "linked", ["Why do the dishes upset me so, when they are such a small matter?"])
    store(api, "other", ["Why the dishes, though?"])
    answer = context(api, "Why the dishes?", session=session)
    assert [hit["session"] for hit in answer["recalled"]] == ["linked", "other"]
    assert "<reflections>" in answer["block"]
    assert context(api, "Why the dishes?", person="ben", session=session)["recalled"] == []


def test_a_message_whose_memo_was_superseded_is_marked_outdated(api):
    store(api, "s0", ["I live in Berlin."], at=ago(days=40))
    store(api, "s1", ["I live in Paris."])
    lines = context(api, "Where do I live?")["block"].split("\n- ")[1:]
    assert ["outdated" in line for line in lines if "Berlin" in line] == [True]
    assert ["outdated" in line for line in lines if "Paris" in line] == [False]


def test_a_deleted_memo_is_gone_from_the_history_the_block_and_the_briefs(api):
    store(api, "s1", [OLYA, "My brother Ivan lives in Graz."])
    olya = next(memo for memo in api.memos("ana") if "Olya" in memo["text"])
    api.delete(f"/memos/{olya['id']}/")
    answer = context(api, "Where do my sister and brother live?", session="s1")
    assert "Lviv" not in str(answer)
    assert "Graz" in answer["briefs"]["planner"]


def test_an_older_message_that_is_in_the_history_is_not_recalled_too(api):
    store(api, "s1", ["Did the plumber fix the boiler?"])
    chat(api, "s1", 11)
    answer = context(api, "The plumber and the boiler.", session="s1")
    assert str(answer["messages"]).count("Did the plumber") == 1
    assert answer["recalled"] == []


def test_a_long_message_is_recalled_as_the_part_that_matches(api):
    store(api, "s0", ["Nothing much to see here at all? " * 300 + "Is the gate code 4711?"])
    answer = context(api, "What is the gate code?")
    assert "4711" in answer["block"]
    assert answer["tokens"] < 1000


@pytest.mark.parametrize(
    ("text", "type", "explicit"),
    [
        ("Didn't we agree on Friday?", "agreement", True),
        ("But I thought it was Friday.", "agreement", False),
        ("Remember when the car broke down?", "event", True),
        ("I still feel awful about it.", "feeling", False),
        ("It rained two weeks ago.", "time", False),
        ("I had lunch with Marta.", "person", False),
        ("My brother is late.", "person", False),
    ],
)
def test_references_are_found_with_their_type(text, type, explicit):
    assert [(ref.type, ref.explicit) for ref in detect_references(text)] == [(type, explicit)]


def test_a_reference_in_a_long_message_becomes_a_query_of_its_own():
    text = "The printer jammed and the train was late all morning. Did my sister call?"
    assert [ref.query for ref in detect_references(text)] == ["Did my sister call?"]
    assert detect_references(OFF_TOPIC) == []
