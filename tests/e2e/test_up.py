"""One installation's life: first start, a stop, a kill, a backup and a restore."""

import signal

import pytest

from benchmarks.processes import everything, is_running
from benchmarks.stack import Stack, free_port, is_healthy, wait_until
from tests.support.first_use import admin_styles, printed, prompt, run_printed_curl_lines, tell


@pytest.fixture(scope="module")
def own():
    with Stack() as stack:
        with stack.client("family") as client:
            tell(client, "ana")
        yield stack


def test_the_first_start_prints_curl_lines_and_a_login_that_work(own):
    assert "Lviv" in run_printed_curl_lines(own)["results"][0]["text"]
    assert set(admin_styles(own).values()) == {200}


def test_a_fact_reaches_its_persons_prompt_in_another_session_and_no_other_prompt(own):
    with own.client("family") as family, own.client("strangers") as strangers:
        assert "Lviv" in prompt(family, "ana")
        assert "Lviv" not in prompt(family, "ben")
        assert "Lviv" not in prompt(strangers, "ana")


def test_a_signal_stops_everything_and_a_restart_remembers(own):
    processes, password = everything(own), printed(own, "Password")
    own.process.send_signal(signal.SIGINT)
    assert own.process.wait(60) == 0
    assert not any(map(is_running, processes))

    assert "Lviv" in own.manage("recall", "sister", "--workspace", "family", "--person", "ana")
    assert own.database.has_died()

    own.start()
    with own.client("family") as client:
        assert "Lviv" in prompt(client, "ana")
    assert own.output().count("Password:") == own.output().count(password) == 1


def test_up_starts_again_after_being_killed(own):
    own.process.kill()
    own.process.wait()
    wait_until(lambda: not is_healthy(own.url), "the web server to end")
    own.start()
    with own.client("family") as client:
        tell(client, "cleo", "I am allergic to penicillin.", session="s2")
        assert "Lviv" in prompt(client, "ana")


def test_a_web_server_runs_alone_on_the_same_home(own):
    port = free_port()
    with own.spawn("web", "--port", str(port)) as web:
        try:
            wait_until(lambda: is_healthy(f"http://127.0.0.1:{port}"), "the web server")
        finally:
            web.terminate()
    assert web.returncode == 0
    assert is_healthy(own.url)


def remembered(client):
    memos = client.get("/memos/?person=ana").json()["results"]
    query = {"person": "ana", "query": "my sister's city"}
    return (
        [(memo["id"], memo["text"], memo["sources"]) for memo in memos],
        [client.get(f"/memos/{memo['id']}/history/").json() for memo in memos],
        client.get("/people/ana/playbook/").raise_for_status().json(),
        [
            (hit["id"], hit["relevance"])
            for hit in client.post("/search/", json=query).json()["results"]
        ],
    )


def test_a_restore_brings_back_the_backup_or_changes_nothing(own, tmp_path):
    backup, cut = tmp_path / "a backup", tmp_path / "cut short"
    with own.client("family") as client:
        before = remembered(client)
        own.manage("backup", str(backup))
        tell(client, "ana", "My sister Olya lives in Porto now.")
        after = remembered(client)
    assert all(before)
    assert after != before
    assert backup.stat().st_mode & 0o077 == 0

    assert "--replace" in own.run("restore", str(backup)).stderr
    cut.write_bytes(backup.read_bytes()[:-500])
    assert "Nothing was restored" in own.run("restore", str(cut), "--replace").stderr
    with own.client("family") as client:
        assert remembered(client) == after

    own.manage("restore", str(backup), "--replace")
    with own.client("family") as client:
        assert remembered(client) == before
        tell(client, "dan", "I play the cello.", session="s3")

    with Stack() as elsewhere:
        elsewhere.manage("restore", str(backup))
        with elsewhere.client("family") as client:
            assert remembered(client) == before
