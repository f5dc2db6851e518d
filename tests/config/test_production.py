import shutil

from benchmarks.stack import Stack


def test_the_deployment_checks_are_clean_behind_tls():
    stack = Stack({"MEMOTIDE_URL": "https://memory.example.com"})
    output = stack.manage("check", "--deploy", "--fail-level", "WARNING")
    shutil.rmtree(stack.folder)
    assert "no issues (0 silenced)" in output


def test_an_unknown_host_name_says_which_setting_to_change(client):
    answer = client.get("/api/v1/status/", headers={"Host": "memory.example.com"})
    assert answer.status_code == 400
    assert "MEMOTIDE_ALLOWED_HOSTS" in answer.json()["error"]["message"]


def test_an_unknown_host_leaves_no_traceback_in_the_log(client, caplog):
    assert client.get("/api/v1/status/", headers={"Host": "unknown.example"}).status_code == 400
    assert not caplog.records
