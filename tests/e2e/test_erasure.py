import subprocess

from benchmarks.stack import wait_until
from config.launcher.postgres import PACKAGES
from core.downloads import conda_environment

TOWNS = ["Zanzibar", "Quedlinburg", "Timbuktu"]


def test_a_dump_holds_none_of_their_words_though_the_worker_was_busy_with_them(stack):
    def towns_in_dump():
        command = [conda_environment(PACKAGES) / "bin/pg_dump", "--data-only", stack.database_url]
        dump = subprocess.run(command, capture_output=True, check=True).stdout.decode().lower()
        return [town for town in TOWNS if town.lower() in dump]

    texts = [f"My sister lives in {town}." for town in TOWNS * 20]
    body = {"session": "s1", "messages": [{"person": "ana", "text": text} for text in texts]}
    with stack.client("erasure") as client:
        client.post("/messages/", json=body).raise_for_status()
        assert towns_in_dump() == TOWNS
        wait_until(lambda: client.get("/memos/?person=ana").json()["results"], "a first memo", 300)
        client.delete("/people/ana/").raise_for_status()
        assert towns_in_dump() == []
        stack.settle(client)
        assert towns_in_dump() == []
        assert client.get("/status/").json()["failed"] == 0
