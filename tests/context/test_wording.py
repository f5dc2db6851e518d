"""Storing and asking read the same words in the same way."""

import pytest

from tests.context.scenes import OLYA, context, note, store, texts

WEDNESDAY = "2025-10-01T10:00:00Z"


def test_next_thursday_is_one_day_when_it_is_told_and_when_it_is_asked_about(api):
    store(api, "s0", ["I fly next Thursday.", "I see the vet tomorrow."], at=WEDNESDAY)
    answer = context(api, "what have I got next Thursday?", at=WEDNESDAY)
    assert "I fly on Thursday 9 October 2025." in answer["block"]
    found = api.post("/search/", {"person": "ana", "query": "next Thursday", "at": WEDNESDAY})
    assert all("fly" in hit["text"] for hit in found["results"][:2])


@pytest.mark.parametrize("emotion", ["bereaved", "miserable"])
def test_another_name_for_sadness_keeps_painful_memos_out(api, emotion):
    note(api, lost := "I lost my job at the shipyard.", "event")
    ask = "What happened to my job at the shipyard?"
    assert texts(context(api, ask)["memos"]) == [lost]
    assert context(api, ask, emotion={"primary": emotion, "intensity": 5})["memos"] == []


def test_full_width_letters_match_as_plain_ones(api):
    note(api, OLYA)
    note(api, "I play the cello.")
    plain = "Where does my sister live?"
    wide = "".join(chr(ord(letter) + 0xFEE0) if letter != " " else "\u3000" for letter in plain)
    answers = [api.post("/search/", {"person": "ana", "query": q}) for q in (plain, wide)]
    scores = [[round(hit["score"], 2) for hit in answer["results"]] for answer in answers]
    assert scores[0] == scores[1]
    assert texts(context(api, wide)["memos"])[0] == OLYA


def test_deploying_to_production_is_not_about_war(api):
    note(api, bare := "deploy to production", "note")
    note(api, "I was deployed to Helmand twice.")
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"]}})
    assert texts(context(api, "When do we deploy to production?")["memos"]) == [bare]
