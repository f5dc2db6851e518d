"""The routes in process. tests/e2e/test_clients.py drives them with mem0's own client."""

import pytest
from django.utils import timezone

from memory.models import LaterLink
from protocols.urls import mem0 as routes
from tests.context.scenes import OLYA
from tests.support.api import Api

ANA = {"user_id": "ana"}
CALLS = [
    ("get", "v1/ping/", None),
    ("get", "v1/entities/", None),
    ("post", "v3/memories/", {"filters": ANA}),
    ("post", "v3/memories/search/", {"filters": ANA, "query": "sister"}),
    ("get", "v1/memories/olya/", None),
    ("get", "v1/memories/olya/history/", None),
    ("post", "v3/memories/add/", {"messages": [{"content": "Hi."}], **ANA}),
    ("put", "v1/memories/olya/", {"text": "Changed."}),
    ("delete", "v1/memories/olya/", None),
    ("delete", "v1/memories/?user_id=ana", None),
]


def send(api, method, path, body=None, expect=200):
    return api.send(method, f"http://testserver/mem0/{path}", body, expect)


def add(api, text, **options):
    body = {"messages": [{"role": "user", "content": text}], **options}
    return send(api, "post", "v3/memories/add/", body)["results"]


def listed(api, **filters):
    return [m["memory"] for m in send(api, "post", "v3/memories/", {"filters": filters})["results"]]


def test_every_route_holds_other_keys_to_their_limits(api, workspace):
    api.remember("ana", OLYA, id="olya")
    ben, reader = Api(workspace, person="ben"), Api(workspace, read_only=True)
    expired = Api(workspace, name="expired")
    workspace.api_keys.filter(name="expired").update(expiry_date=timezone.now())
    assert len({path for _, path, _ in CALLS}) == len(routes) - 1
    for number, (method, path, body) in enumerate(CALLS):
        assert "expired" in send(expired, method, path, body, 401)["detail"]
        send(reader, method, path, body, 200 if number < 6 else 403)
        status = 200 if number < 2 else 404 if "olya" in path else 403
        answer = send(ben, method, path, body, status)
        assert "Olya" not in str(answer)
        assert status != 200 or "ana" not in str(answer)
    assert api.texts("ana") == [OLYA]


@pytest.mark.parametrize("infer", [True, False])
def test_filters_narrow_by_run_agent_metadata_and_time(api, infer):
    add(api, OLYA, run_id="r1", metadata={"app": "family"}, timestamp=1e9, infer=infer, **ANA)
    add(api, bees := "I keep bees.", agent_id="garden", infer=infer, **ANA)
    assert listed(api, **ANA) == listed(api, agent_id="garden", **ANA) == [OLYA, bees]
    assert listed(api, AND=[ANA, {"run_id": "r1"}]) == listed(api, app_id="shop", **ANA) == [OLYA]
    assert listed(api, metadata={"app": "family"}, **ANA) == [OLYA]
    assert listed(api, created_at={"gte": "2002-01-01"}, **ANA) == [bees]
    assert listed(api, user_id="ben") == listed(api, agent_id="garden") == []
    first = send(api, "post", "v3/memories/?page_size=1", {"filters": ANA})
    assert (first["count"], first["previous"]) == (2, None)
    assert (first["results"][0]["run_id"], first["results"][0]["metadata"]) == (
        "r1",
        {"app": "family"},
    )
    assert api.post(first["next"], {"filters": ANA})["results"][0]["memory"] == bees


@pytest.mark.parametrize("infer", [True, False])
def test_delete_all_takes_exactly_what_it_names(api, infer):
    add(api, OLYA, run_id="r1", infer=infer, **ANA)
    add(api, "I keep bees.", agent_id="garden", infer=infer, **ANA)
    add(api, home := "I live in Oslo.", infer=infer, **ANA)
    add(api, home, user_id="ben", infer=infer)
    send(api, "delete", "v1/memories/", expect=400)
    send(api, "delete", "v1/memories/?user_id=ana&agent_id=garden")
    assert listed(api, **ANA) == [OLYA, home]
    send(api, "delete", "v1/memories/?user_id=ana&run_id=r1")
    assert listed(api, **ANA) == [home]
    send(api, "delete", "v1/memories/?user_id=ana")
    assert api.post("/search/", {"person": "ana", "query": home})["results"] == []
    assert listed(api, user_id="ben") == [home]


def test_later_words_are_in_the_text_that_a_framework_puts_in_its_prompt(api, workspace):
    api.remember("ana", OLYA, at="2024-01-01T12:00Z")
    api.store("ana", doubt := 'She said "maybe" <again>.', at="2024-02-01T12:00Z")
    LaterLink.objects.create(
        memo=workspace.memos.get(), message=workspace.messages.get(), text=doubt, confidence=0.5
    )
    [found] = send(api, "post", "v3/memories/search/", {"filters": ANA, "query": OLYA})["results"]
    assert found["memory"].startswith(
        f"{OLYA} (Said on 2024-01-01. It may have changed on 2024-02-01"
    )
    assert [words["text"] for words in found["later"]] == [doubt]
    assert "maybe" in found["memory"]
    assert listed(api, **ANA) == [OLYA]


def test_an_agents_own_memory_reaches_whoever_names_the_agent(api):
    add(api, text := "The staging database is called stage-2.", agent_id="ops", infer=False)
    assert listed(api, agent_id="ops") == listed(api, agent_id="ops", **ANA) == [text]
    assert listed(api, **ANA) == []


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("add/", {"custom_instructions": "Be brief.", **ANA}, "custom_instructions"),
        ("add/", {"agent_id": "ops"}, "user_id"),
        ("add/", {"agent_id": "a", "app_id": "b", **ANA}, "app_id"),
        ("add/", {"expiration_date": "2099-01-01", **ANA}, "infer=False"),
        ("search/", {"filters": {"OR": [ANA, {"user_id": "ben"}]}}, "filters.OR"),
        ("search/", {"filters": {"AND": [ANA, {"user_id": "ben"}]}}, "twice"),
        ("search/", {"filters": {"user_id": "*"}}, "Wildcards"),
        ("search/", {"filters": {"metadata": {"n": {"gt": 1}}, **ANA}}, "equality"),
        ("search/", {"filters": ANA, "rerank": True}, "rerank"),
        ("search/", {"filters": ANA, "categories": ["food"]}, "categories"),
        ("search/", {"filters": {}}, "user_id"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(api, path, body, cause):
    given = {"messages": [{"content": "Hi."}]} if path == "add/" else {"query": "Hi."}
    assert cause in send(api, "post", f"v3/memories/{path}", given | body, 400)["detail"]


def test_a_call_that_is_not_supported_says_so(api):
    assert (
        "does not support PUT /mem0/v1/batch/" in send(api, "put", "v1/batch/", {}, 404)["detail"]
    )
