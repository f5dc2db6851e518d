"""Playbooks as a client meets them: through real memos, contexts and feedback."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.playbooks.test_bullets_api import FAMILY, THANKS

SAD = {"primary": "sadness", "intensity": "medium"}
EVERY_FACT = {"action": "favour", "memos": {"kinds": ["fact"]}}


def remember(api, text, kind, person="ana", days_ago=0, **fields):
    at = (timezone.now() - timedelta(days=days_ago)).isoformat()
    return api.remember(person, text, kind=kind, at=at, **fields)["memo"]["id"]


def context(api, text="Hello again.", **fields):
    return api.post("/context/", {"person": "ana", "text": text, **fields})


def shown(answer):
    return [memo["id"] for memo in answer["memos"]]


def test_recent_gratitude_is_favoured_when_sad_in_support_mode(api, ana):
    fresh = remember(api, "I am grateful for my neighbour's soup.", "gratitude", days_ago=2)
    stale = remember(api, "I am thankful for my chess club.", "gratitude", days_ago=20)
    turn = {"text": "I am thankful for my chess club.", "emotion": SAD, "mode": "support"}
    assert shown(context(api, **turn)) == [stale, fresh]
    bullet = ana.write(THANKS)
    answer = context(api, **turn)
    assert shown(answer) == [fresh, stale]
    assert answer["playbook"] == {"version": 1, "applied": [bullet["id"]]}
    assert context(api, **turn | {"mode": "coach"})["playbook"]["applied"] == []


def test_family_facts_are_admitted_at_a_lower_relevance_when_family_is_mentioned(api, ana):
    uncle = remember(api, "Uncle Ivan breeds greyhounds.", "fact", fact_type="family")
    text = "My daughter has started at a new school."
    assert shown(context(api, text)) == []
    ana.write(FAMILY | {"min_relevance": 0.01})
    assert shown(context(api, text)) == [uncle]
    assert shown(context(api, "The bus was late.")) == []


def test_a_memo_that_keeps_doing_harm_is_left_out_and_its_correction_reaches_the_prompt(api, ana):
    memo = remember(api, "I failed my driving test.", "event")
    turn = {"text": "I am thinking about my driving test.", "emotion": {"primary": "anxiety"}}
    for _ in range(3):
        api.post(f"/context/{context(api, **turn)['id']}/feedback/", {"harmful": [memo]})
    (mistake,) = ana.evolve()["common_mistakes"]
    answer = context(api, **turn)
    assert mistake["correction"] in answer["block"]
    assert mistake["correction"] in answer["messages"][0]["content"]
    assert "failed" not in answer["block"]
    assert shown(context(api, turn["text"])) == [memo]


def test_probes_find_a_kind_of_memo_that_the_defaults_never_show(api, ana):
    goals = [remember(api, f"I want to {aim}.", "goal") for aim in ("learn Greek", "run", "sail")]
    for text in ("I saw a fox.", "I met the mayor.", "I bought a raincoat.", "I won a raffle."):
        remember(api, text, "event")
    assert not set(shown(context(api, emotion=SAD))) & set(goals)
    ana.evolve()
    for _ in range(12):
        answer = context(api, emotion=SAD)
        helpful = [memo for memo in shown(answer) if memo in goals]
        api.post(f"/context/{answer['id']}/feedback/", {"helpful": helpful})
    ana.evolve()
    assert set(shown(context(api, "Good evening.", emotion=SAD))[:3]) == set(goals)


@pytest.mark.parametrize(
    ("profile", "turn"),
    [
        ({"preferences": {"topics_to_avoid": ["war"]}}, {}),
        ({"cross_session_recall": False}, {}),
        ({}, {"audience": ["ana", "ben"]}),
        ({}, {"audience": "workspace"}),
        ({}, {"emotion": {"primary": "fear", "intensity": 10}}),
    ],
)
def test_neither_a_bullet_nor_a_probe_brings_in_what_is_kept_out(api, ana, profile, turn):
    api.session("earlier", "ana")
    api.say("ana", "My brother is a soldier in the war.", "earlier")
    remember(api, "I keep bees.", "fact", person="ben")
    ana.write(EVERY_FACT)
    ana.evolve()
    assert [memo["text"] for memo in context(api)["memos"]] == api.texts("ana") != []
    api.patch("/people/ana/", profile)
    block = context(api, **turn)["block"]
    assert "soldier" not in block
    assert "bees" not in block


def test_a_correction_is_private_to_its_person(api, ana):
    ana.write({"action": "correct", "mistake": "Puns.", "correction": "Make no puns."})
    assert "Make no puns." in context(api)["block"]
    assert "Make no puns." not in context(api, audience="workspace")["block"]
