"""Each limit, just under and far over, while the server has little memory to spare."""

import gzip
import json
import resource
import subprocess
import sys
import zipfile

import pytest

from benchmarks.processes import children

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has prlimit.")

MB = 2**20
SPARE = 512 * MB
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(stack):
    server = children(stack.process.pid, "web")[-1]
    before = server.rlimit(resource.RLIMIT_DATA)
    server.rlimit(resource.RLIMIT_DATA, (server.memory_info().data + SPARE, before[1]))
    with stack.client("limits") as client:
        yield client
        client.delete("/people/ana/")
    server.rlimit(resource.RLIMIT_DATA, before)


def post(client, count=1, **fields):
    message = {"person": "ana", "role": "assistant", "text": "Noted.", **fields}
    return client.post("/messages/", json={"messages": [message] * count})


def refusal(answer):
    error = answer.json()["error"]
    return answer.status_code, error["field"], error["message"]


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


def test_a_request_body_may_be_10_mb(client):
    body = json.dumps({"messages": [{"person": "ana", "text": "Hello"}]}).encode()
    assert client.post("/messages/", content=body.ljust(10 * MB), headers=JSON).status_code == 202
    over = client.post("/messages/", content=body.ljust(10 * MB + 1), headers=JSON)
    assert refusal(over) == (413, None, "The request body is over the limit of 10485760 bytes.")


def test_a_body_of_undeclared_length_is_held_to_the_same_limit(client):
    body = json.dumps({"messages": [{"person": "ana", "text": "Hello"}]}).encode()
    assert client.post("/messages/", content=iter([body]), headers=JSON).status_code == 202
    over = client.post("/messages/", content=iter([body, *[b" " * MB] * 10]), headers=JSON)
    assert over.status_code == 413


@pytest.mark.parametrize("key", [{}, {"Authorization": "Bearer wrong"}])
def test_a_refusal_that_leaves_a_body_unread_does_not_fail_the_next_request(client, key):
    over = client.post("/messages/", content=b" " * 11 * MB, headers=JSON | key)
    assert (over.status_code, over.headers["Connection"]) == (401 if key else 413, "close")
    after = post(client)
    assert (after.status_code, after.headers["Connection"]) == (202, "keep-alive")


def test_a_request_may_hold_1000_messages(client):
    assert len(post(client, 1000).json()["messages"]) == 1000
    assert refusal(post(client, 1001))[:2] == (400, "messages")
    most = client.post(
        "/messages/", content=b'{"messages":[%b{}]}' % (b"{}," * 3 * MB), headers=JSON
    )
    assert refusal(most) == (400, "messages", "messages: Send at most 1000 in a request.")


def test_a_message_may_have_200000_characters(client):
    text = "So it goes. ".ljust(200_000, "é")
    id = post(client, text=text).json()["messages"][0]["id"]
    assert client.get(f"/people/ana/messages/{id}/").json()["text"] == text
    for length in (200_001, 9 * MB):
        status, field, message = refusal(post(client, text="x" * length))
        assert (status, field, "200000" in message) == (400, "messages[0].text", True)


def test_metadata_may_be_16_kb(client):
    room = 16 * 1024 - len('{"a":""}')
    assert post(client, metadata={"a": "x" * room}).status_code == 202
    for value in ("x" * (room + 1), [[]] * MB):
        status, field, message = refusal(post(client, metadata={"a": value}))
        assert (status, field, "16384 bytes" in message) == (400, "messages[0].metadata", True)


def test_metadata_may_be_10_levels_deep(client):
    assert post(client, metadata=nested(10)).status_code == 202
    assert "over 10 levels" in refusal(post(client, metadata=nested(11)))[2]
    bottomless = client.post("/messages/", content=b"[" * 9 * MB, headers=JSON)
    assert refusal(bottomless) == (400, None, "Malformed JSON: it is nested too deeply.")


def test_a_key_may_make_as_many_requests_a_minute_as_its_policy_says(stack):
    with stack.client("hurried") as client:
        stack.manage("policy", "hurried", "limits.requests_per_minute=20")
        *allowed, refused = (client.get("/status/") for _ in range(21))
    assert {answer.status_code for answer in allowed} == {200}
    assert refused.status_code == 429
    assert 0 < int(refused.headers["Retry-After"]) <= 60


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", b" " * MB)
        archive.filelist[0].file_size = 3000 * MB  # Really packing it would take a while.


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b" " * MB) * 3000)


def endless_line(path):
    path.write_bytes(gzip.compress(b'{"text": "') + gzip.compress(b"x" * MB) * 600)


@pytest.mark.parametrize(
    ("write", "cause"),
    [(zip_bomb, "over 2048 MB"), (gzip_bomb, "over 2048 MB"), (endless_line, "for one record")],
)
def test_an_archive_that_unpacks_too_far_is_refused(stack, tmp_path, write, cause):
    write(path := tmp_path / "history")
    done = subprocess.run(
        [*stack.command, "import_history", path, "--workspace=limits", "--encoding=utf-8"],
        env=stack.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (SPARE, SPARE)),
    )
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
