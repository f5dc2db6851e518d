"""The tools over plain JSON-RPC. tests/e2e/test_clients.py drives them with the official client."""

import re

import pytest
from django.utils import timezone

from tests.context.scenes import OLYA
from tests.support.api import Api

CALLS = {
    "recall": {"query": "Where does my sister live?"},
    "overview": {},
    "remember": {"text": "I keep bees."},
    "record": {"messages": [{"role": "user", "content": "I keep bees."}]},
    "forget": {"id": "olya"},
}


def post(api, method, params=None, **headers):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Accept"] = "application/json, text/event-stream"
    return api.client.post("/mcp", body, format="json", headers=headers)


def call(api, name, arguments, *, fails=False, **headers):
    answer = post(api, "tools/call", {"name": name, "arguments": arguments}, **headers)
    result = answer.json()["result"]
    assert result["isError"] == fails, result
    return result["content"][0]["text"]


def ids(text):
    return re.findall(r"\[id: (.+?)\]", text)


@pytest.fixture
def ana(workspace):
    return Api(workspace, person="ana")


def test_every_tool_holds_other_keys_to_their_limits(api, workspace):
    api.remember("ana", OLYA, id="olya")
    ben, reader = Api(workspace, person="ben"), Api(workspace, person="ana", read_only=True)
    expired = Api(workspace, person="ana", name="expired")
    workspace.api_keys.filter(name="expired").update(expiry_date=timezone.now())
    assert {tool["name"] for tool in post(ben, "tools/list").json()["result"]["tools"]} == {*CALLS}
    assert len(post(reader, "tools/list").json()["result"]["tools"]) == 2
    for name, arguments in CALLS.items():
        asked, writes = {"name": name, "arguments": arguments}, name not in ("recall", "overview")
        assert post(expired, "tools/call", asked).status_code == 401
        assert post(ben, "tools/call", asked, Memotide_Person="ana").status_code == 403
        assert "Olya" not in call(ben, name, arguments, fails=name == "forget")
        assert ("read-only" if writes else OLYA) in call(reader, name, arguments, fails=writes)
    assert api.texts("ana") == [OLYA]


def test_a_workspaces_key_names_a_person_and_then_has_only_their_rights(api):
    api.remember("ana", OLYA, id="olya")
    api.store("ben", "Hello.")
    assert "Memotide-Person" in call(api, "recall", CALLS["recall"], fails=True)
    call(api, "forget", {"id": "olya"}, fails=True, Memotide_Person="ben")
    spoken = {"messages": [{"person": "ana", "content": "Hi."}]}
    call(api, "record", spoken, fails=True, Memotide_Person="ben")
    assert ids(call(api, "recall", CALLS["recall"], Memotide_Person="ana")) == ["olya"]


def test_a_recorded_turn_is_recalled_with_an_id_that_forgets_it(ana):
    finding = "The checkout outage was caused by an expired certificate."
    call(ana, "record", {"messages": [{"role": "assistant", "content": finding}]})
    question = {"query": "What caused the checkout outage?"}
    recalled = call(ana, "recall", question)
    assert finding in recalled
    call(ana, "forget", {"id": ids(recalled)[0]})
    assert "certificate" not in call(ana, "recall", question)


def test_the_scope_comes_from_the_call_or_else_the_header(ana):
    shop = {"Memotide_Scope": "shop"}
    call(ana, "remember", {"text": "This project uses Python 3.12."}, **shop)
    old = call(ana, "remember", {"text": "This project uses Python 3.9.", "scope": "old"}, **shop)
    call(ana, "remember", {"text": "I keep bees.", "scope": ""}, **shop)
    assert [memo["scope"] for memo in ana.memos()] == ["shop", "old", None]
    for name, arguments in (("recall", {"query": "Which Python version?"}), ("overview", {})):
        text = call(ana, name, arguments, **shop)
        assert "3.12" in text
        assert "3.9" not in text
    call(ana, "forget", {"id": ids(old)[0]}, fails=True, **shop)


def test_in_company_no_answer_holds_what_is_private(api, ana):
    api.session("room", "ana", "ben")
    api.remember("ana", OLYA, id="olya")
    api.remember("ana", "I live in Berlin.")
    calls = CALLS | {"remember": {"text": "I live in Paris."}}
    for name, arguments in calls.items():
        assert not re.search("Olya|Berlin", call(ana, name, arguments, Memotide_Session="room"))
    assert "I live in Paris." in ana.texts()
    assert OLYA not in ana.texts()


def test_recall_obeys_the_persons_switches(ana):
    ana.remember(None, OLYA)
    ana.patch("/people/ana/", {"cross_session_recall": False})
    assert "Olya" not in call(ana, "recall", CALLS["recall"])


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("recall", {}, "query"),
        ("recall", {"query": "Hi", "limit": 3}, "limit"),
        ("remember", {"text": "x" * 10_001}, "10000"),
        ("remember", {"text": "Hi", "scope": "a/b"}, "slash"),
        ("record", {"messages": [{"role": "robot", "content": "Hi"}]}, "messages[0].role"),
        ("forget", {"id": "/"}, "no message"),
    ],
)
def test_bad_arguments_are_explained_to_the_model(ana, name, arguments, cause):
    assert cause in call(ana, name, arguments, fails=True)


def test_the_transport_refuses_what_the_protocol_says_it_must(ana):
    assert post(ana, "tools/list", Origin="https://elsewhere.example").status_code == 403
    assert post(ana, "tools/list", Origin="http://localhost:6274").status_code == 200
    assert ana.client.get("/mcp").status_code == 405
    assert post(ana, "tools/call", {"name": "other"}).json()["error"]["code"] == -32602
