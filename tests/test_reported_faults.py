"""Faults that users of other memory services report, each as a client would meet it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from rest_framework.test import APIClient


@pytest.mark.django_db(transaction=True)
def test_one_fact_in_20_parallel_requests_is_one_memo_with_20_reinforcements(api):
    def send(_):
        client = APIClient(headers={"Authorization": f"Bearer {api.key}"})
        try:
            body = {"person": "ana", "text": "I'm allergic to peanuts."}
            return client.post("/api/v1/memos/", body, format="json").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(send, range(20))) == [200] * 19 + [201]
    assert [memo["reinforcement_count"] for memo in api.memos("ana")] == [20]


def test_one_of_five_facts_is_gone_once_deleted_and_the_other_four_stay(api):
    towns = {
        "sister": "Lviv",
        "brother": "Graz",
        "mother": "Porto",
        "father": "Bergen",
        "aunt": "Cork",
    }
    for relative, town in towns.items():
        api.store("ana", f"My {relative} lives in {town}.")
    api.settle()

    def known(part):
        turns = ({"person": "ana", "text": f"Where does my {name} live?"} for name in towns)
        shown = str([part(api.post("/context/", turn | {"session": "s1"})) for turn in turns])
        return {town for town in towns.values() if town in shown}

    assert known(lambda context: context["briefs"]) == set(towns.values())
    api.delete(f"/memos/{next(m['id'] for m in api.memos('ana') if 'Porto' in m['text'])}/")
    rest = set(towns.values()) - {"Porto"}
    assert known(lambda context: context) == known(lambda context: context["briefs"]) == rest


def test_metadata_that_names_a_person_or_a_workspace_changes_no_audience(api, outsider):
    names = {"person": "ben", "workspace": "theirs", "audience": "workspace", "shared": True}
    api.say("ana", "My sister Olya lives in Lviv.", id="m1", metadata=names)
    memo = api.remember("ana", "I keep bees in Lviv.", metadata=names)["memo"]

    assert api.get("/sessions/s1/messages/m1/")["metadata"] == memo["metadata"] == names
    assert [memo["audience"] for memo in api.memos("ana")] == [["ana"], ["ana"]]
    assert "Lviv" in str(api.post("/search/", {"person": "ana", "query": "Lviv"})["results"])
    for client, reader in [(api, {"person": "ben"}), (api, {}), (outsider, {"person": "ana"})]:
        assert client.post("/search/", {"query": "Lviv", **reader})["results"] == []


def test_yesterday_is_the_day_before_the_message_was_said(api):
    api.say("ana", "I moved house yesterday", at="2023-05-24T12:00:00Z")
    assert api.texts("ana") == ["I moved house on 23 May 2023."]


@pytest.mark.parametrize("fact", ["我对花生过敏。", "Ich wohne in Hamburg."])
def test_a_stored_memo_is_in_the_language_of_its_message(api, fact):
    api.say("ana", fact)
    assert api.texts("ana") == [fact]
