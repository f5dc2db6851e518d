"""The LLM engine, against a scripted server. It runs in threads, so rows must be committed."""

import json
import threading

import pytest

from core.llm.trial import QUESTIONS
from core.services import set_policy
from tests.context.scenes import OLYA, context, note, texts
from tests.support.upstream import HANG, failure

pytestmark = pytest.mark.django_db(transaction=True)

NEED = "I need a quiet hour after work."
ASK = "Where does my sister live?"


@pytest.fixture
def engine(api, request):
    """Switched on only after the memos are written."""
    note(api, OLYA)
    note(api, NEED, "need")
    note(api, "My sister's street was shelled.", "event")
    note(api, "My sister lives in Oslo.", person="ben")
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"]}})
    return request.getfixturevalue("llm")


def answering(**replies):
    replies = {"References": {"references": []}, "PlannedQueries": {"queries": []}} | replies

    def answer(request):
        reply = replies[request["response_format"]["json_schema"]["name"]]
        return reply(request) if callable(reply) else reply

    return answer


def picking(*wanted):
    def pick(request):
        offered = json.loads(request["messages"][-1]["content"].rpartition("Candidates: ")[2])
        ids = {row["text"]: row["id"] for row in offered}
        return {"ids": [ids[text] for text in wanted]}

    return pick


def test_the_models_references_and_plan_are_run_and_its_picks_set_the_order(api, engine):
    found = {"type": "person", "query": "sister Olya", "confidence": 0.8, "explicit": False}
    engine.default = answering(
        References={"references": [found]},
        PlannedQueries={"queries": [{"kind": "need"}]},
        Picks=picking(NEED, OLYA),
    )
    answer = context(api, "Is it far?")
    assert (texts(answer["memos"]), answer["degraded"]) == ([NEED, OLYA], [])
    assert answer["references"][0]["text"] == "sister Olya"


def test_the_model_is_shown_nothing_hidden_or_avoided_and_may_leave_things_out(api, engine):
    engine.default = answering(PlannedQueries={"queries": [{"kind": "event"}]}, Picks={"ids": []})
    answer = context(api, ASK)
    assert (answer["memos"], answer["dropped"]["reasons"]["not_picked"]) == ([], 1)
    assert "Lviv" in str(engine.requests)
    assert "Oslo" not in str(engine.requests)
    assert "shelled" not in str(engine.requests)


def test_references_and_the_plan_are_asked_for_at_the_same_time(api, engine):
    both = threading.Barrier(2, timeout=2)
    engine.default = answering(
        References=lambda request: (both.wait(), {"references": []})[1],
        PlannedQueries=lambda request: (both.wait(), {"queries": []})[1],
        Picks=picking(OLYA),
    )
    assert context(api, ASK)["degraded"] == []


def test_an_id_or_a_kind_that_was_not_offered_is_refused(api, engine):
    engine.default = answering(
        PlannedQueries={"queries": [{"kind": "everything"}]}, Picks={"ids": [99]}
    )
    answer = context(api, ASK)
    assert (texts(answer["memos"]), answer["degraded"]) == ([OLYA], ["curation", "plan"])


@pytest.mark.parametrize(
    "fault", [HANG, failure(500), "No idea."], ids=["hangs", "fails", "rambles"]
)
def test_when_the_model_is_of_no_use_the_local_engine_answers(api, workspace, engine, fault):
    set_policy(workspace=workspace, overrides={"context": {"deadline_seconds": 0.3}})
    engine.default = fault
    answer = context(api, ASK)
    assert texts(answer["memos"]) == [OLYA]
    assert answer["degraded"] == ["curation", "plan", "references"]
    assert sorted(row["step"] for row in api.get("/status/")["fallbacks"]) == answer["degraded"]


def test_a_model_that_fails_the_trial_leaves_nothing_out(api, engine, untried_llm):
    engine.default = answering(Trial={"still_true": [False] * len(QUESTIONS)}, Picks={"ids": []})
    answer = context(api, ASK)
    assert (texts(answer["memos"]), answer["degraded"]) == ([OLYA], ["curation"])


def test_distress_waits_for_no_model(api, engine):
    assert context(api, "I fell, help")["degraded"] == []
    assert engine.requests == []
