from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from core.models import ApiKey
from core.services import revoke_key


def command(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong.key", "Basic abc", "Bearer \0"])
def test_a_missing_or_wrong_key_is_a_401(db, client, header):
    response = client.get("/api/v1/status/", headers={"Authorization": header})

    assert response.status_code == 401
    assert response.json()["error"].keys() == {"code", "field", "message"}


def test_a_key_is_printed_last_stored_hashed_and_can_be_revoked(db, client):
    key = command("create_key", "acme").splitlines()[-1]
    headers = {"Authorization": f"Bearer {key}"}

    assert client.get("/api/v1/status/", headers=headers).status_code == 200
    assert key.partition(".")[2] not in str(list(ApiKey.objects.values()))
    revoke_key(key=ApiKey.objects.get())
    assert client.get("/api/v1/status/", headers=headers).status_code == 401


@pytest.mark.parametrize(
    "body", ['{"a": ', "[" * 100_000, '{"a": NaN}', '{"a": 1e999}', b"\xff{"], ids=range(5)
)
def test_malformed_json_is_a_400_that_says_so(api, body):
    response = api.client.post("/api/v1/messages/", body, content_type="application/json")

    assert response.status_code == 400
    assert response.json()["error"]["message"].startswith("Malformed JSON")


def test_a_typo_cannot_widen_a_query(api):
    assert api.get("/memos/", 400, persn="ana")["error"]["field"] == "persn"
    assert api.get("/memos/?person=ana&person=ben", 400)["error"]["field"] == "person"


def test_a_missing_slash_is_explained(api):
    assert "slash" in api.post("/messages", {}, 404)["error"]["message"]


def test_requests_past_the_rate_are_told_when_to_return(api, time_machine):
    command("policy", "ours", "limits.requests_per_minute=2")
    api.get("/status/")
    api.get("/status/")

    refused = api.client.get("/api/v1/status/")

    assert refused.status_code == 429
    time_machine.move_to(timezone.now() + timedelta(seconds=int(refused["Retry-After"])))
    api.get("/status/", 200)


def test_a_policy_change_is_checked_and_can_be_taken_back(workspace):
    with pytest.raises(CommandError, match=r"limits\.typo"):
        command("policy", "ours", "limits.typo=1")

    assert '"metadata_depth": 3' in command("policy", "ours", "limits.metadata_depth=3")
    assert '"metadata_depth": 10' in command("policy", "ours", "limits.metadata_depth=")


def test_pages_cover_every_row_once_even_when_times_are_equal(api):
    messages = [{"id": str(n), "person": "ana", "text": "Hi."} for n in range(7)]
    api.post("/messages/", {"session": "s1", "messages": messages})

    seen, link = [], "/sessions/s1/messages/?person=ana&limit=3"
    while link:
        page = api.get(link)
        seen, link = seen + [message["id"] for message in page["results"]], page["next"]

    assert seen == list("0123456")
    assert api.get("/people/", 400, cursor="junk")["error"]["field"] == "cursor"


def test_head_takes_the_query_of_get(api):
    assert api.client.head("/api/v1/people/?limit=1").status_code == 200
    assert api.client.head("/api/v1/people/").status_code == 200


def test_a_body_of_another_type_is_told_which_header_to_send(api):
    response = api.client.post("/api/v1/messages/", "{}", content_type="text/plain")

    assert response.status_code == 415
    assert "Content-Type: application/json" in response.json()["error"]["message"]
