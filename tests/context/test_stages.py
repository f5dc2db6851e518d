from dataclasses import replace

import pytest

from context.retrieval import recall
from memory.search import search
from tests.context.scenes import OLYA, chat, context, note, staged, store, texts

ASK = "Who washes the dishes?"
DISHES = [f"Who washes the dishes on day {day}?" for day in range(1, 15)]


def relevance_is(monkeypatch, relevance):
    """Real hits, rated as the test needs, so that it pins the floor and not the calibration."""

    def rated(readers, query):
        hits = search(readers, query)
        hits[:] = [replace(hit, relevance=relevance) for hit in hits]
        return hits

    monkeypatch.setattr(recall, "search", rated)


@pytest.mark.parametrize(("stage", "floor"), [(0, 0.65), (1, 0.65), (2, 0.55), (3, 0.5), (4, 0.5)])
def test_each_stage_has_its_floor_of_relevance(api, monkeypatch, stage, floor):
    note(api, OLYA)
    session = staged(api, stage, turn=2)
    for relevance, expected in [(floor, [OLYA]), (floor - 0.01, [])]:
        relevance_is(monkeypatch, relevance)
        answer = context(api, "You said where my sister lives.", session=session)
        assert texts(answer["memos"]) == expected


def test_each_stage_limits_the_messages_from_other_sessions(api, monkeypatch):
    store(api, "earlier", DISHES)
    relevance_is(monkeypatch, 0.9)
    referring = f"Like last time: {ASK}"
    cases = [(0, 3, referring, 0), (0, 4, referring, 3), (1, 3, referring, 0), (1, 4, referring, 3)]
    cases += [(1, 4, ASK, 0), (2, 2, ASK, 5), (3, 2, ASK, 10), (4, 2, ASK, 10), (None, 2, ASK, 10)]
    for number, (stage, turn, text, count) in enumerate(cases):
        answer = context(api, text, session=staged(api, stage, turn, id=f"p{number}"))
        assert len(answer["recalled"]) == count, (stage, turn, text)


@pytest.mark.parametrize(("stage", "turns"), [(0, 6), (1, 6), (2, 4), (3, 4), (4, 8), (None, 10)])
def test_each_stage_has_its_focus_window(api, stage, turns):
    session = staged(api, stage)
    api.store("ana", "Grr.", session, emotion={"primary": "anger", "intensity": 7})
    api.store("ana", "Go on.", session, role="assistant")
    chat(api, session, turns - 1)
    now = {"primary": "calm", "intensity": 1}
    assert context(api, "Well.", session=session)["emotion"]["primary"] == "anger"
    chat(api, session, 1)
    assert context(api, "Well.", session=session, emotion=now)["emotion"]["trend"] == "unknown"


def test_five_older_messages_come_from_this_session(api):
    store(api, "s1", DISHES)
    chat(api, "s1", 20)
    api.settle()
    answer = context(api, ASK, session="s1")
    assert [hit["session"] for hit in answer["recalled"]] == ["s1"] * 5
