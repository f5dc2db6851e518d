import pytest

from conversations.models import Message
from tests.context.scenes import OLYA
from tests.support.api import Api
from tests.support.upstream import response, response_stream

CALL = {"type": "function_call", "call_id": "c1", "name": "clock", "arguments": "{}"}
RESULT = {"type": "function_call_output", "call_id": "c1", "output": "12:00"}
QUESTION = "Where does my sister live?"


def ask(input, **fields):
    return {"model": "any", "user": "ana", "input": input, **fields}


def stored(*fields):
    return list(Message.objects.order_by("pk").values_list(*fields or ["text"], flat=not fields))


def post(api, body, **headers):
    headers = {f"Memotide-{name}": value for name, value in headers.items()}
    return api.client.post("/api/v1/responses", body, format="json", headers=headers)


def test_memory_joins_the_instructions_and_the_rest_passes_through(api, upstream):
    api.remember("ana", OLYA)
    upstream.script(answer := response("In Lviv."))
    input = [{"role": "user", "content": [{"type": "input_text", "text": QUESTION}]}]
    assert api.post("/responses", ask(input, instructions="Be brief.", novel=1)) == answer.body
    [sent] = upstream.requests
    assert sent["instructions"].startswith("Be brief.\n\n")
    assert OLYA in sent.pop("instructions")
    assert (upstream.paths, sent) == (
        ["/v1/responses"],
        {"model": "any", "input": input, "novel": 1},
    )
    assert stored() == [QUESTION, "In Lviv."]


@pytest.mark.parametrize("held_upstream", [False, True])
def test_a_tool_round_keeps_its_memory_and_stores_the_turn_once(api, upstream, held_upstream):
    api.remember("ana", OLYA)
    upstream.script(response("Let me look.", CALL), response("In Lviv."))
    api.post("/responses", ask(QUESTION))
    whole = ask([{"role": "user", "content": QUESTION}, CALL, RESULT])
    api.post("/responses", ask([RESULT], previous_response_id="resp_1") if held_upstream else whole)
    assert OLYA in upstream.requests[1]["instructions"]
    assert stored() == [QUESTION, "In Lviv."]


def test_the_same_words_after_another_response_are_a_new_turn(api, upstream):
    upstream.default = response("Go on.")
    for previous in ("resp_1", "resp_1", "resp_2"):
        api.post("/responses", ask("yes", previous_response_id=previous))
    assert stored() == ["yes", "Go on."] * 2


@pytest.mark.parametrize(("status", "kept"), [("completed", ["In Lviv."]), ("failed", [])])
def test_a_streamed_reply_is_stored_unless_it_fails(api, upstream, status, kept):
    upstream.script(response_stream("In ", "Lviv.", status=status))
    events = post(api, ask(QUESTION, stream=True)).getvalue().decode()
    assert events.count("data: ") == 3
    assert events.endswith("\n\n")
    assert stored() == [QUESTION, *kept]


def test_headers_name_the_person_the_session_and_the_scope(api, upstream):
    upstream.default = response("Noted.")
    name = "Олена".encode().decode("latin-1")
    post(api, {"input": "Hello."}, Person=name, Session="s9", Scope="shop")
    fields = ("person__external_id", "session__external_id", "scope")
    assert stored(*fields) == [("Олена", "s9", "shop")] * 2
    assert "Memotide-Person" in post(api, ask("Hello."), Person="ben").json()["error"]["message"]
    assert post(Api(api.workspace, person="ana"), {"input": "Hi."}, Person="ben").status_code == 403


def test_two_projects_with_no_session_do_not_share_one(api, upstream):
    upstream.default = response("Noted.")
    api.post("/responses", ask("This project uses Python 3.9.", metadata={"scope": "legacy"}))
    api.settle()
    for scope in ("shop", "legacy"):
        api.post(
            "/responses", ask("Which Python does this project use?", metadata={"scope": scope})
        )
    assert ["3.9" in str(sent) for sent in upstream.requests[1:]] == [False, True]


@pytest.mark.parametrize("fault", [{"input": [1]}, {"instructions": 1}, {"background": True}])
def test_what_cannot_be_served_is_refused_by_name(api, upstream, fault):
    assert [api.post("/responses", ask("Hi.") | fault, expect=400)["error"]["param"]] == [*fault]


@pytest.mark.parametrize(
    ("path", "hint"),
    [
        ("/api/v1/embeddings", "See /api/docs/"),
        ("/api/v1/memos", "end with a slash"),
        ("/api/v1/responses/", "no last slash"),
        ("/v1/chat/completions", "under /api/v1"),
    ],
)
def test_an_unknown_route_says_so(api, path, hint):
    answer = api.client.post(path)
    assert answer.status_code == 404
    assert f"No such route: POST {path}." in answer.json()["error"]["message"]
    assert hint in answer.json()["error"]["message"]
