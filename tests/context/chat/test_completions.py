from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Message
from tests.support.upstream import Raw, completion, failure

PATH = "/chat/completions"
CALL = {"id": "c1", "type": "function", "function": {"name": "clock", "arguments": "{}"}}


def ask(*texts, **fields):
    roles = ["user", "assistant"] * len(texts)
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
    return {"model": "any", "user": "ana", "messages": messages, **fields}


def stored():
    return list(Message.objects.order_by("pk").values_list("role", "text"))


def chunk(**delta):
    return {"choices": [{"index": 0, "delta": delta}]}


def test_the_request_passes_through_with_memory_in_and_our_fields_out(api, upstream):
    api.say("ana", "My sister Olya lives in Lviv.")
    upstream.script("In Lviv.")
    question = [
        {"type": "text", "text": "Where does my sister live?"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
    ]
    body = ask(
        question, tools=[{"type": "function"}], novel=1, metadata={"session": "s2", "a": "b"}
    )
    body["messages"].insert(0, {"role": "system", "content": "Be brief."})

    assert api.post(PATH, body) == completion("In Lviv.").body

    [sent] = upstream.requests
    assert "My sister Olya lives in Lviv." in sent["messages"][0]["content"]
    del body["user"], body["messages"][0], sent["messages"][0]
    assert sent == body | {"metadata": {"a": "b"}}
    assert stored()[1:] == [("user", "Where does my sister live?"), ("assistant", "In Lviv.")]


def test_conversations_with_no_session_remember_one_another_for_their_person_alone(api, upstream):
    upstream.default = "Noted."
    api.post(PATH, ask("The spare key is under the blue flowerpot"))
    api.settle()

    api.post(PATH, ask("Where is the spare key?"))
    api.post(PATH, ask("Where is the spare key?", user=None, safety_identifier="ben"))

    assert ["flowerpot" in str(sent) for sent in upstream.requests[1:]] == [True, False]


def test_private_facts_stay_out_of_a_channel(api, upstream):
    api.say("ana", "My sister Olya lives in Lviv.")
    api.session("general", kind="channel")
    upstream.default = "No idea."

    api.post(PATH, ask("Where does my sister live?", metadata={"session": "general"}))

    assert "Lviv" not in str(upstream.requests)


def test_retries_store_the_turn_once_with_the_reply_that_was_seen(api, upstream):
    upstream.script(failure(429), "First.", "Second.")

    api.post(PATH, ask("Hello"), 429)
    api.post(PATH, ask("Hello"))
    api.post(PATH, ask("Hello"))

    assert stored() == [("user", "Hello"), ("assistant", "Second.")]


def test_the_same_words_said_again_are_a_new_turn(api, upstream, time_machine):
    upstream.default = "Right."
    for text in ("Yes", "No", "Yes"):
        api.post(PATH, ask(text))
    time_machine.move_to(timezone.now() + timedelta(days=1))
    api.post(PATH, ask("Yes"))

    assert [text for role, text in stored() if role == "user"] == ["Yes", "No", "Yes", "Yes"]


def test_a_tool_loop_stores_the_question_and_the_final_answer(api, upstream):
    upstream.script(completion("Checking.", "tool_calls", tool_calls=[CALL]), "It is noon.")
    body = ask("What time is it?")

    body["messages"].append(api.post(PATH, body)["choices"][0]["message"])
    body["messages"].append({"role": "tool", "tool_call_id": "c1", "content": "12:00"})
    api.post(PATH, body)

    assert stored() == [("user", "What time is it?"), ("assistant", "It is noon.")]


@pytest.mark.parametrize(
    ("last", "replies"), [(chunk(content="noon."), ["It is noon."]), ({"error": {"a": 1}}, [])]
)
def test_a_stream_is_relayed_and_stored_only_if_whole(api, upstream, last, replies):
    upstream.script(Raw([chunk(role="assistant"), chunk(content="It is "), last]))

    response = api.client.post(f"/api/v1{PATH}", ask("Time?", stream=True), format="json")

    assert b"".join(response.streaming_content).count(b"data: ") == 4
    assert [text for role, text in stored() if role == "assistant"] == replies


def test_a_reply_to_someone_erased_meanwhile_is_not_stored(api, upstream):
    upstream.script(Raw([chunk(content="Hello Ana.")]))
    response = api.client.post(f"/api/v1{PATH}", ask("Hi", stream=True), format="json")

    api.delete("/people/ana/")
    list(response.streaming_content)

    assert stored() == []
    api.get("/people/ana/", 404)


def test_errors_have_openais_shape(api, upstream):
    error = api.post(PATH, ask("Hi", user=None), 400)["error"]

    assert error.keys() == {"message", "type", "param", "code"}
    assert (error["type"], error["param"]) == ("invalid_request_error", "user")


def test_with_no_upstream_it_says_how_to_set_one_and_stores_nothing(api):
    assert "Set OPENAI_BASE_URL" in api.post(PATH, ask("Hi"), 503)["error"]["message"]
    assert stored() == []


def test_a_refused_upstream_key_is_not_blamed_on_the_client(api, upstream):
    upstream.script(failure(401))

    assert "OPENAI_API_KEY" in api.post(PATH, ask("Hi"), 502)["error"]["message"]
