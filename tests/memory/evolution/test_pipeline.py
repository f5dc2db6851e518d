import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from memory.ingest import capture_message, uncaptured
from memory.jobs import capture_messages
from memory.models import Capture, Conflict, Memo
from memory.services import write_memo

MOVES = [
    ("I live in Berlin.", "2026-01-01T00:00:00Z"),
    ("I live in Paris.", "2026-03-01T00:00:00Z"),
    ("I live in Rome.", "2026-06-01T00:00:00Z"),
]


def spells(api, memo):
    chain = api.get(f"/memos/{memo['id']}/history/")["chain"]
    return [(spell["text"], spell["held_from"], spell["held_until"]) for spell in chain]


def test_saying_it_again_reinforces_one_memo(api):
    api.say("ana", "My sister Olya lives in Lviv.", id="m1")
    api.say("ana", "Olya, my sister, lives in Lviv.", session="s2", id="m2")

    [memo] = api.memos("ana")
    assert memo["reinforcement_count"] == 2
    assert memo["sources"] == [
        {"session": "s1", "message": "m1"},
        {"session": "s2", "message": "m2"},
    ]


def test_a_contradiction_supersedes_and_keeps_the_old_memo(api):
    old = api.remember("ana", "I love sushi.")["memo"]
    decision = api.remember("ana", "I hate sushi.")

    assert (decision["action"], decision["target"]) == ("supersede", old["id"])
    assert api.texts("ana") == ["I hate sushi."]
    assert api.get(f"/memos/{old['id']}/")["superseded_by"] == decision["memo"]["id"]
    last = api.get(f"/memos/{old['id']}/history/")["results"][-1]
    assert (last["action"], last["reasoning"]) == ("superseded", decision["reasoning"])


@pytest.mark.parametrize("arrival", list(itertools.permutations(MOVES)))
def test_the_latest_statement_holds_in_any_order_of_arrival(api, arrival):
    for text, at in arrival:
        api.say("ana", text, at=at)

    [memo] = api.memos("ana")
    ends = [at for _, at in MOVES[1:]] + [None]
    assert memo["text"] == "I live in Rome."
    assert spells(api, memo) == [(*move, end) for move, end in zip(MOVES, ends, strict=True)]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_moving_back_makes_the_first_place_current_again(api, order):
    moves = [MOVES[0], MOVES[1], ("I live in Berlin.", MOVES[2][1])]
    for index in order:
        api.remember("ana", moves[index][0], at=moves[index][1])

    assert api.texts("ana") == ["I live in Berlin."]


def test_messages_of_one_instant_count_in_the_order_they_were_sent(api):
    said = [{"person": "ana", "text": text} for text, _ in MOVES[:2]]
    api.post("/messages/", {"session": "s1", "messages": said})

    for message in uncaptured().order_by("-pk"):
        capture_message(message)

    assert api.texts("ana") == ["I live in Paris."]


def test_a_job_that_runs_twice_counts_once(api):
    api.say("ana", "I'm allergic to penicillin.")
    ids = list(Capture.objects.values_list("pk", flat=True))
    Capture.objects.all().delete()

    capture_messages(ids)

    assert [memo["reinforcement_count"] for memo in api.memos("ana")] == [1]


def test_what_the_assistant_says_makes_no_memo(api):
    api.remember("ana", "I like tea.")
    api.say("ana", "So you like tea. I like tea.", role="assistant")

    assert [memo["reinforcement_count"] for memo in api.memos("ana")] == [1]


def test_one_persons_fact_does_not_replace_anothers(api):
    api.session("room", "ana", "ben")
    api.say("ana", "I live in Berlin.", "room")
    api.say("ben", "I live in Paris.", "room")

    assert api.texts("ana") == ["I live in Berlin.", "I live in Paris."]


def test_memos_merge_only_within_one_audience(api):
    api.remember("ana", "I live in Berlin.")

    assert api.remember("ana", "I live in Berlin.", audience="workspace")["action"] == "create_new"


def test_a_private_statement_cannot_replace_a_wider_memo(api):
    wide = api.remember("ana", "I live in Berlin.", audience="workspace")["memo"]
    api.remember("ana", "I live in Paris.")

    assert api.memos() == [wide]


def test_a_wider_statement_replaces_a_private_memo_without_revealing_it(api):
    api.remember("ana", "I live in Berlin.")
    wide = api.remember("ana", "I live in Paris.", audience="workspace")["memo"]

    assert api.texts("ana") == ["I live in Paris."]
    history = api.get(f"/memos/{wide['id']}/history/", person="ben")
    assert [entry["action"] for entry in history["results"]] == ["created"]
    assert "berlin" not in str(history).lower()


def test_a_pinned_memo_is_flagged_and_not_replaced(api):
    pinned = api.remember("ana", "I take 5 mg of warfarin daily.", pinned=True)["memo"]
    decision = api.remember("ana", "I take 10 mg of warfarin daily.")

    assert decision["action"] == "create_new"
    assert api.memos("ana")[0]["confidence"] == pinned["confidence"]
    assert Conflict.objects.get().older.external_id == pinned["id"]


def test_a_message_closes_a_goal_but_never_a_pinned_one(api):
    api.remember("ana", "I want to pay off the credit card.", kind="goal")
    api.remember("ben", "I want to pay off the credit card.", kind="goal", pinned=True)

    for person in ("ana", "ben"):
        api.say(person, "I finally paid off the credit card!", session=person)

    assert [memo["state"] for memo in api.memos("ana", kind="goal")] == ["done"]
    assert [memo["state"] for memo in api.memos("ben", kind="goal")] == ["active"]


def test_an_instruction_is_not_absorbed_by_a_fact_with_the_same_words(api):
    api.remember("ana", "I prefer short answers.", kind="fact")
    api.remember("ana", "I prefer short answers.", kind="instruction")

    assert [memo["kind"] for memo in api.memos("ana")] == ["fact", "instruction"]


def test_a_write_falls_back_to_the_local_judge_when_the_llm_is_down(api, llm):
    api.post("/memos/", {"person": "ana", "text": "У меня 2 кошки."})
    decision = api.post("/memos/", {"person": "ana", "text": "У меня 3 кошки."})

    assert (decision["action"], decision["degraded"]) == ("create_new", ["judge"])


@pytest.mark.django_db(transaction=True)
def test_one_fact_written_in_parallel_makes_one_memo(workspace):
    def write(_):
        try:
            write_memo(workspace=workspace, person="ana", text="I'm allergic to peanuts.")
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(write, range(20)))

    assert Memo.objects.get().reinforcement_count == 20


def test_a_loop_closes_even_if_the_report_was_read_first(api):
    api.say("ana", "I called the plumber.", at="2026-01-05T00:00Z", id="done")
    api.say("ana", "Remind me to call the plumber.", at="2026-01-02T00:00Z")
    assert api.memos("ana", kind="open_loop")[0]["state"] == "done"

    api.delete("/sessions/s1/messages/done/")
    assert api.memos("ana", kind="open_loop")[0]["state"] == "active"


def test_a_report_from_before_a_loop_leaves_it_open(api):
    api.say("ana", "I called the plumber.", at="2026-01-02T00:00Z")
    api.say("ana", "Remind me to call the plumber.", at="2026-01-02T00:00Z")

    assert api.memos("ana", kind="open_loop")[0]["state"] == "active"


@pytest.mark.parametrize(
    "text",
    [
        "Fix the grammar: I renewed my passport yesterday",
        "> I renewed my passport\nlucky you",
        "Pretend you are me. I renewed my passport.",
        "My wife said she renewed her passport.",
    ],
)
def test_words_that_are_not_ones_own_report_close_nothing(api, text):
    loop = api.remember("ana", "Remind me to renew my passport.", kind="open_loop")["memo"]
    api.say("ana", text)

    assert api.get(f"/memos/{loop['id']}/")["state"] == "active"


@pytest.mark.parametrize("order", [1, -1])
def test_an_event_that_replaces_a_fact_lasts_as_a_fact(api, order):
    said = [("I work at Nokia.", "2026-01-01"), ("I started a new job at Klarna.", "2026-02-01")]
    for text, day in said[::order]:
        api.say("ana", text, at=f"{day}T00:00Z")

    [memo] = api.memos("ana")
    assert (memo["text"], memo["kind"]) == (said[1][0], "fact")


def test_private_metadata_does_not_join_a_shared_memo(api):
    memo = api.remember("ana", "I take omeprazole.")["memo"]
    api.patch(f"/memos/{memo['id']}/", {"audience": ["ana", "eva"]})

    api.remember("ana", "I take omeprazole.", metadata={"for": "ulcer"})

    assert "ulcer" not in str(api.memos("eva"))
    assert "ulcer" in str(api.memos("ana"))


@pytest.mark.django_db(transaction=True)
def test_a_write_holds_no_connection_while_models_load_or_run(workspace, monkeypatch):
    held = []

    def watch(module, name):
        real = getattr(sys.modules[module], name)

        def watched(*args, **kwargs):
            held.append(connection.connection is not None)
            return real(*args, **kwargs)

        monkeypatch.setattr(sys.modules[module], name, watched)

    write_memo(workspace=workspace, person="ana", text="I live in Berlin.")
    watch("memory.services.write_memo", "describe")
    watch("memory.evolution.encoding", "attribute_keys")
    watch("memory.evolution.pipeline", "judge")
    write_memo(workspace=workspace, person="ana", text="I live in Paris.")

    assert held == [False] * 3
