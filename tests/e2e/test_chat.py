"""The official client, against the running product, with a scripted model behind it."""

import openai
import pytest

from tests.support.upstream import Raw, completion

CALL = {"id": "c1", "type": "function", "function": {"name": "clock", "arguments": "{}"}}


def test_the_openai_client_gains_memory_by_changing_its_base_url(stack, model):
    chunks = [{"choices": [{"index": 0, "delta": {"content": part}}]} for part in ("In ", "Lviv.")]
    model.script(completion(None, "tool_calls", tool_calls=[CALL]), "Noted.", Raw(chunks))
    client = openai.OpenAI(base_url=f"{stack.url}/api/v1", api_key=stack.key("chat"))
    api = stack.client("chat")

    def chat(session, messages, **options):
        return client.chat.completions.create(
            model="any", user="ana", metadata={"session": session}, messages=messages, **options
        )

    messages = [{"role": "user", "content": "My sister Olya lives in Lviv."}]
    messages.append(chat("one", messages).choices[0].message)
    messages.append({"role": "tool", "tool_call_id": "c1", "content": "12:00"})
    assert chat("one", messages).choices[0].message.content == "Noted."
    stack.settle(api)

    question = [{"role": "user", "content": "Where does my sister live?"}]
    streamed = [chunk.choices[0].delta.content for chunk in chat("two", question, stream=True)]

    assert streamed == ["In ", "Lviv."]
    assert "Olya lives in Lviv" in model.requests[-1]["messages"][0]["content"]
    for session, reply in (("one", "Noted."), ("two", "In Lviv.")):
        kept = api.get(f"/sessions/{session}/messages/?person=ana").json()["results"]
        assert [message["text"] for message in kept[1:]] == [reply]
    with pytest.raises(openai.BadRequestError, match="Name the person"):
        client.chat.completions.create(model="any", messages=question)
