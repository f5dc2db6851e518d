import httpx2
import pytest

GOOD = {"person": "ana", "text": "This one is fine."}


@pytest.fixture(scope="module")
def client(stack):
    with stack.client("refusals") as client:
        yield client


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong.key"}])
@pytest.mark.parametrize("path", ["/api/v1/status/", "/metrics"])
def test_a_missing_or_wrong_key_is_a_401(stack, path, headers):
    assert httpx2.get(stack.url + path, headers=headers, trust_env=False).status_code == 401


def test_malformed_json_is_named(client):
    answer = client.post("/messages/", content="{", headers={"Content-Type": "application/json"})
    assert answer.status_code == 400
    assert "Malformed JSON" in answer.json()["error"]["message"]


@pytest.mark.parametrize(("field", "value"), [("txet", "hi"), ("text", ""), ("at", "2024-13-45")])
def test_a_bad_field_is_named_and_nothing_of_the_request_is_stored(client, field, value):
    body = {"session": "s1", "messages": [GOOD, GOOD | {field: value}]}
    answer = client.post("/messages/", json=body)
    assert answer.status_code == 400
    assert answer.json()["error"]["field"] == f"messages[1].{field}"
    assert client.get("/sessions/s1/").status_code == 404
    assert client.get("/people/ana/").status_code == 404
