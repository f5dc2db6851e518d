"""The proxy, against the habits of real servers."""

import pytest

from tests.context.chat.test_completions import PATH, ask, stored
from tests.support import servers
from tests.support.servers import gemini_error, mistral_error, refusal, serving
from tests.support.upstream import Raw


@pytest.mark.parametrize("own", ["Be brief.", [{"type": "text", "text": "Be brief."}]])
def test_memory_joins_the_apps_own_system_message(api, upstream, own):
    api.say("ana", "My sister Olya lives in Lviv.")
    upstream.default = serving(servers.qwen, "In Lviv.")
    body = ask("Where does my sister live?", metadata={"session": "s2"})
    body["messages"].insert(0, {"role": "system", "content": own})

    api.post(PATH, body)

    system, _ = upstream.requests[0]["messages"]
    assert system["content"][: len(own)] == own
    assert "Olya lives in Lviv" in str(system["content"])


@pytest.mark.parametrize("naming", [{}, {"user": None, "safety_identifier": "ana"}])
def test_the_field_that_names_the_person_is_not_forwarded(api, upstream, naming):
    upstream.default = serving(servers.mistral, "Hello.")

    api.post(PATH, ask("Hi", metadata={"session": "s1"}, **naming))

    assert upstream.requests[0].keys() == {"model", "messages"}


@pytest.mark.parametrize(
    ("answer", "status", "wait"),
    [
        (gemini_error(429, "Slow down", details=[{"retryDelay": "7s"}]), 429, "7"),
        (mistral_error(429, "Slow down", **{"Retry-After": "60"}), 429, "60"),
        (mistral_error(422, {"detail": [{"msg": "Slow down"}]}), 422, None),
        (Raw({"error": "Slow down"}, 404), 404, None),
        (Raw({"error": {"code": 503, "message": "Slow down"}}), 503, None),
        (refusal("Slow down", 403, metadata={"flagged_input": "Hi"}), 403, None),
    ],
)
def test_an_error_of_any_shape_passes_through_in_openais(api, upstream, answer, status, wait):
    upstream.script(answer)

    response = api.client.post(f"/api/v1{PATH}", ask("Hi"), format="json")

    assert (response.status_code, response.get("Retry-After")) == (status, wait)
    assert "Slow down" in response.json()["error"]["message"]
    assert stored() == [("user", "Hi")]


def test_a_key_refused_with_a_400_is_not_blamed_on_the_client(api, upstream):
    upstream.script(gemini_error(400, "Please pass a valid API key"))

    assert "refused OPENAI_API_KEY" in api.post(PATH, ask("Hi"), 502)["error"]["message"]


def test_thinking_reaches_the_client_and_is_not_remembered(api, upstream):
    upstream.script(reply := "<think>She may be ill.</think>\n\nHello.")

    assert api.post(PATH, ask("Hi"))["choices"][0]["message"]["content"] == reply
    assert stored()[1] == ("assistant", "Hello.")
