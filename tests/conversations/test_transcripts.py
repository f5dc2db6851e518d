import pytest

CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
TRANSCRIPT = [
    {"role": "developer", "content": "I am a helpful assistant."},
    {"role": "user", "content": [{"type": "text", "text": "I live in Oslo."}, IMAGE]},
    {"role": "assistant", "content": None, "tool_calls": [CALL], "refusal": None, "audio": None},
    {"role": "tool", "tool_call_id": "c1", "name": "weather", "content": ""},
    {"role": "assistant", "content": "It is cold.", "annotations": [], "tool_calls": None},
    {"role": "user", "content": [IMAGE]},
    {"role": "assistant", "content": None, "refusal": "I cannot say."},
]


def test_an_openai_transcript_is_stored_as_it_is(api):
    api.post("/messages/", {"session": "s1", "person": "ana", "messages": TRANSCRIPT})
    api.settle()
    stored = api.get("/sessions/s1/messages/", person="ana")["results"]
    assert [(message["role"], message["text"]) for message in stored] == [
        ("system", "I am a helpful assistant."),
        ("user", "I live in Oslo."),
        ("assistant", "[called weather]"),
        ("tool", "[empty]"),
        ("assistant", "It is cold."),
        ("user", "[image_url]"),
        ("assistant", "I cannot say."),
    ]
    assert (stored[2]["tool_calls"], stored[3]["tool_call_id"]) == ([CALL], "c1")
    assert api.texts("ana") == ["I live in Oslo."]


@pytest.mark.parametrize(
    ("message", "field"),
    [
        ({"content": None}, "content"),
        ({"content": ["words"]}, "content"),
        ({"role": "assistant"}, "text"),
        ({"text": "a", "content": "b"}, "text"),
        ({"role": "assistant", "tool_calls": [{"name": "x" * 200_001}]}, "tool_calls"),
    ],
)
def test_a_message_that_says_nothing_or_too_much_names_its_fault(api, message, field):
    error = api.post("/messages/", {"person": "ana", "messages": [message]}, expect=400)["error"]
    assert error["field"] == f"messages[0].{field}"
