"""What is recalled outside the stages: whole exchanges, other names, histories and periods."""

import pytest

from context.prompt.excerpts import shortened
from core.services import set_policy
from core.tokens import count_tokens
from memory.models import Memo
from tests.context.scenes import OFF_TOPIC, OLYA, ago, context, note, store, texts

LOG = "\n".join(f"12:0{n % 10} ERROR worker {n}: connection pool exhausted" for n in range(40))
FIX = "Raise MAX_CONNECTIONS to 50 in settings and restart."
ARTHUR = "Arthur has taken up the trombone, would you believe?"


def talk(api, session, *lines, **fields):
    """A line is Ana's, or opens with "A: " for the assistant or "T: " for a tool."""
    roles = {"A: ": "assistant", "T: ": "tool"}
    messages = [
        {"role": roles.get(line[:3], "user"), "text": line[3:] if line[:3] in roles else line}
        for line in lines
    ]
    body = [{"person": "ana", **message, **fields} for message in messages]
    api.post("/messages/", {"session": session, "messages": body})
    api.settle()


def recalled(api, text, **fields):
    return texts(context(api, text, **fields)["recalled"])


def test_a_short_answer_comes_with_its_question_or_not_at_all(api):
    talk(api, "s0", "A: Any allergies?", "penicillin")
    Memo.objects.all().delete()
    ask = "the doctor wants to give me amoxicillin"
    assert '- you: "Any allergies?"\n- ana: "penicillin"' in context(api, ask)["block"]
    for budget in range(90, 150, 6):
        block = context(api, ask, budget=budget)["block"]
        assert "penicillin" not in block or "Any allergies?" in block


@pytest.mark.parametrize("place", ["general", "thread"])
def test_a_question_in_a_channel_comes_with_its_answer(api, place):
    api.session("general", kind="channel")
    api.store("ben", "whats the staging url again", "general", id="root")
    api.thread("thread", "general", "root")
    api.say("eva", "stg.acme.internal", place)
    assert "stg.acme.internal" in recalled(api, "staging url?")


def test_an_answer_stays_out_with_its_question(api):
    talk(api, "s0", "A: Where were you during the war?", "in Kharkiv")
    assert "in Kharkiv" in recalled(api, "Was I ever in Kharkiv?")
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"]}})
    assert recalled(api, "Was I ever in Kharkiv?") == []


def test_last_time_brings_the_fix_that_followed_a_log(api):
    talk(api, "s0", LOG, f"A: {FIX}", at=ago(days=3))
    assert FIX in context(api, "it's happening again, what did we do last time?")["block"]
    talk(api, "s1", "Is it going to rain?", at=ago(days=1))
    assert FIX in context(api, "connection pool exhausted again")["block"]


def test_a_tools_result_can_be_recalled(api):
    talk(api, "s0", "T: Invoice 4471 was paid on 3 March.")
    assert '- a tool: "Invoice 4471' in context(api, "Was invoice 4471 paid?")["block"]


def test_last_time_is_the_latest_earlier_sitting_that_they_took_part_in(api):
    latest = ["Which bulbs suit clay soil?", "A: Daffodils do."]
    talk(api, "s0", "What did we talk about last time?", at=ago(days=9))
    talk(api, "s1", "How do I bleed a radiator?", at=ago(days=5))
    talk(api, "s1", *latest, at=ago(days=2))
    api.session("general", kind="channel")
    api.store("ben", "Lunch, anyone?", "general")
    api.store("ana", "Hello.", "now")
    ask = "what did we talk about last time"
    assert recalled(api, ask, session="now") == [latest[0], "Daffodils do."]
    api.patch("/people/ana/", {"cross_session_recall": False})
    assert recalled(api, ask, session="now") == []


def test_a_period_brings_the_messages_of_that_period(api):
    days = {"05-12": "The roof leaks?", "07-21": "Is the tent dry?", "07-27": "Who has the map?"}
    for day, text in (days | {"08-20": "What happened, did we discuss it?"}).items():
        store(api, day, [text], at=f"2025-{day}T10:00:00Z")
    for ask, expected in [
        ("what happened between 20 July and 28 July?", [days["07-21"], days["07-27"]]),
        ("what did we discuss in May", [days["05-12"]]),
        ("что мы обсуждали в мае", [days["05-12"]]),
    ]:
        assert recalled(api, ask, at="2025-10-01T10:00:00Z") == expected


def test_a_role_finds_its_name_only_while_the_reader_may_see_the_link(api):
    api.session("group", "ana", "ben")
    store(api, "group", [ARTHUR, "Has Boris taken up anything?"], at=ago(days=3))
    api.say("ana", "my brother arthur is in a care home", "s0", id="link")
    ask = "any news of my brother?"
    assert ARTHUR in recalled(api, ask)
    assert ARTHUR not in recalled(api, ask, audience=["ana", "ben"])
    api.delete("/sessions/s0/messages/link/")
    assert ARTHUR not in recalled(api, ask)


def test_a_name_finds_its_role(api):
    note(api, "Rosa is my carer.")
    store(api, "s0", [late := "Why was my carer so late?"])
    assert late in recalled(api, "What have I said about Rosa?")


def test_a_history_gathers_all_its_turns_in_time_order(api):
    steps = [f"Is week {week} of the kitchen renovation on schedule?" for week in range(14)]
    for week in (*range(0, 14, 2), *range(1, 14, 2)):
        api.store("ana", steps[week], f"s{week}", at=ago(weeks=20 - week))
    store(api, "other", ["Which film should we see?"])
    answer = context(api, "Summarise how the kitchen renovation went.")
    assert texts(answer["recalled"]) == steps
    assert sorted(steps, key=answer["block"].index) == steps


def test_retrieved_material_keeps_to_its_allowance(api, workspace):
    store(api, "s0", [f"Did the plumber fix leak number {n} under the sink?" for n in range(25)])
    set_policy(workspace=workspace, overrides={"context": {"retrieved_tokens": 300}})
    answer = context(api, "What did I ask about the plumber?")
    assert count_tokens(answer["block"]) < 400
    assert answer["recalled"]
    assert answer["dropped"]["reasons"]["budget"]


def test_a_preference_reaches_a_request_that_shares_no_word_with_it(api):
    note(api, heights := "I have an acute fear of heights.")
    note(api, OLYA)
    assert (
        texts(context(api, "Suggest some outdoor adventures in Colorado.")["memos"])[0] == heights
    )
    assert context(api, OFF_TOPIC)["memos"] == []


def test_a_memo_and_its_source_are_said_once(api):
    store(api, "s0", [OLYA, "I drive a Corolla. How often should the oil be changed?"])
    assert context(api, "Where does my sister live?")["block"].count("lives in Lviv") == 1
    block = context(api, "What did I ask about the oil in my Corolla?")["block"]
    assert (block.count("a Corolla"), block.count("the oil")) == (1, 1)


def test_their_own_words_go_before_long_advice(api):
    advice = "A: " + " ".join(f"Tip {n}: marathon training needs rest and fuel." for n in range(15))
    talk(api, "s0", advice)
    talk(api, "s1", own := "Does the marathon training really start on the ninth?")
    assert recalled(api, "What have I said about marathon training?")[0] == own


def test_a_long_text_is_cut_to_the_sentences_that_match():
    text = "Nothing much here. " * 9 + "The gate code is 4711. " + "Nor here, really. " * 9
    assert shortened(text, {"gate"}, 30) == "… The gate code is 4711. …"
    assert len(shortened("x" * 900, set(), 100)) < 130
