"""Turning an LLM on must not make memory worse, whatever it answers."""

from collections import Counter

import pytest

from core.llm.trial import FAILED, QUESTIONS
from memory.inference.passages import Effect
from memory.models import Conflict, LaterLink

HOME = "I live in Leeds."
RIGHT = [question["holds"] for question in QUESTIONS]
ENDS_IT = {"memo": 1, "verdict": "contradicts", "confidence": 1, "reasoning": "It moved."}


def model(trial=RIGHT, change="replaced", statements=()):
    replies = {
        "Trial": {"still_true": trial},
        "Answers": {"answers": [{"memo": 1, "change": change}]},
        "Extraction": {"statements": list(statements)},
        "Rulings": {"rulings": [ENDS_IT]},
    }
    return lambda request: replies.get(step(request), "")


def step(request):
    return request["response_format"]["json_schema"]["name"]


@pytest.fixture
def local_doubt(monkeypatch):
    """Sets how likely the change model finds it that a message replaces a memo."""

    def set_to(chance):
        found = dict.fromkeys(Effect, 0.0) | {Effect.UPDATE: chance}
        monkeypatch.setattr("memory.evolution.changes.follow.effects", lambda *pair: found)

    return set_to


@pytest.mark.parametrize(
    ("chance", "change", "holds", "links", "calls"),
    [
        (0.05, "replaced", True, 0, 0),
        (0.15, "untouched", True, 0, 1),
        (0.15, "partly", True, 1, 1),
        (0.5, "untouched", True, 1, 1),
        (0.5, "replaced", False, 0, 1),
        (0.95, "untouched", False, 0, 0),
    ],
)
def test_it_is_asked_only_about_a_change_in_doubt(
    api, llm, local_doubt, chance, change, holds, links, calls
):
    api.remember("ana", HOME)
    local_doubt(chance)
    llm.default = model(change=change)

    api.say("ana", "leeds, eh")

    assert (HOME in api.texts("ana"), LaterLink.objects.count()) == (holds, links)
    assert Counter(map(step, llm.requests))["Answers"] == calls


@pytest.mark.parametrize(
    "trial", [[False, *RIGHT[1:]], [True] * len(RIGHT)], ids=["ends a true memo", "sees no change"]
)
def test_a_model_that_fails_the_trial_leaves_a_link(api, untried_llm, local_doubt, trial):
    api.remember("ana", HOME)
    local_doubt(0.5)
    untried_llm.default = model(trial)

    api.say("ana", "leeds, eh")
    api.say("ana", "oh leeds")

    assert (api.texts("ana"), LaterLink.objects.count()) == ([HOME], 2)
    steps = Counter(map(step, untried_llm.requests))
    assert (steps["Trial"], steps["Answers"]) == (1, 0)
    assert {"step": "changes", "cause": FAILED, "count": 2} in api.get("/status/")["fallbacks"]


def test_a_model_that_passes_the_trial_settles_it(api, untried_llm, local_doubt):
    api.remember("ana", HOME)
    local_doubt(0.5)
    untried_llm.default = model()

    api.say("ana", "leeds, eh")

    assert HOME not in api.texts("ana")


def test_a_weak_models_misreading_makes_a_conflict_and_ends_nothing(api, untried_llm, local_doubt):
    api.remember("ana", HOME)
    local_doubt(0)
    misread = {"evidence": "live in York", "text": "I live in York.", "kind": "fact"}
    untried_llm.default = model([False] * len(RIGHT), statements=[misread])
    api.say("ana", "What is your essay about?", role="assistant")

    api.say("ana", "why people live in York")

    assert sorted(api.texts("ana")) == [HOME, "I live in York."]
    assert Conflict.objects.count() == 1


def test_a_weak_model_adds_nothing_that_the_local_engine_would_not_keep(api, untried_llm):
    junk = {"evidence": "the logs", "text": "show me the logs", "kind": "instruction"}
    untried_llm.default = model([False] * len(RIGHT), statements=[junk])
    api.say("ana", "What do you need?", role="assistant")

    api.say("ana", "can you show me the logs")

    assert [step(request) for request in untried_llm.requests] == ["Extraction", "Trial"]
    assert api.texts("ana") == []


def test_it_cannot_end_a_daily_reminder_for_one_dose(api, llm, local_doubt):
    api.remember("ana", "Remind me every day at 8am to take my ramipril.", kind="open_loop")
    local_doubt(0.5)
    llm.default = model(change="done")

    api.say("ana", "ramipril taken")

    assert "Answers" in map(step, llm.requests)
    assert api.memos("ana", kind="open_loop")[0]["state"] == "active"
