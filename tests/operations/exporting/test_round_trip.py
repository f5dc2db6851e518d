import io
import json
import stat
from pathlib import Path

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from memory.models import AnchorVector, Reinforcement
from operations.exporting import export_data
from operations.exporting.tables import TABLES
from tests.operations.world import QUERIES, populate

VERSION_1 = Path(__file__).with_name("version_1.json")


def exported(workspace):
    export_data(workspace=workspace, person=None, out=(out := io.BytesIO()))
    return out.getvalue()


def as_seen_by(api, person):
    statuses = ("active", "superseded", "archived")
    memos = [memo for status in statuses for memo in api.memos(person, status=status)]
    sessions = api.get("/sessions/", person=person)["results"]
    return {
        "profile": api.get(f"/people/{person}/"),
        "moods": api.get(f"/people/{person}/moods/"),
        "playbook": api.get(f"/people/{person}/playbook/"),
        "versions": api.get(f"/people/{person}/playbook/versions/"),
        "sessions": sessions,
        "messages": [api.get(f"/sessions/{s['id']}/messages/", person=person) for s in sessions],
        "memos": memos,
        "histories": [api.get(f"/memos/{memo['id']}/history/", person=person) for memo in memos],
        "found": [
            [(hit["type"], hit["id"], pytest.approx(hit["relevance"], abs=0.01)) for hit in hits]
            for query in QUERIES
            for hits in [api.post("/search/", {"person": person, "query": query})["results"]]
        ],
    }


def test_a_workspace_comes_back_the_same_in_an_empty_one(api, outsider, run, tmp_path):
    populate(api)
    file = tmp_path / "ours.json.gz"
    call_command("export_data", file, "--workspace", "ours", stdout=io.StringIO())
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    records = json.loads(exported(api.workspace))
    assert [table.name for table in TABLES if not records[table.name]] == []

    assert "Would add 6 sessions" in run(file, "--dry-run", workspace="theirs").out
    assert not outsider.workspace.people.exists()
    run(file, workspace="theirs")
    outsider.settle()

    with time_machine.travel(timezone.now(), tick=False):
        for person in ("ana", "ben", "eva"):
            ours, theirs = as_seen_by(api, person), as_seen_by(outsider, person)
            assert any(ours["found"])
            for part in ours:
                assert theirs[part] == ours[part], (person, part)
    outsider.workspace.refresh_from_db()
    copied = json.loads(exported(outsider.workspace))
    assert {t.name: len(copied[t.name]) for t in TABLES} == {
        t.name: len(records[t.name]) for t in TABLES
    }
    assert copied["policy"] == records["policy"]
    assert outsider.workspace.summaries.exists()
    assert AnchorVector.objects.count() == Reinforcement.objects.count()

    assert "Added nothing" in run(file, workspace="theirs").out
    outsider.store("ana", "A zeppelin, sent by mistake.", id="m6")
    outsider.get("/sessions/s1/messages/m6/", expect=404)
    assert outsider.remember("ana", "My sister Olya lives in Lviv.")["action"] == "reinforce"


def test_an_export_of_version_1_can_always_be_read(api, run):
    run(VERSION_1)
    api.settle()
    (old,) = api.memos("ana", status="superseded")
    assert old["text"] == "I live in Zanzibar."
    assert api.get(f"/memos/{old['superseded_by']}/")["sources"][0]["message"] == "m4"
    assert api.get("/people/ana/playbook/")["retrieval_strategies"][0]["memos"]["ids"] == ["tree"]
    written, released = json.loads(exported(api.workspace)), json.loads(VERSION_1.read_bytes())
    for name in (name for name, records in released.items() if isinstance(records, list)):
        assert written[name][0].keys() >= released[name][0].keys()


def test_an_export_does_not_bring_back_what_was_deleted_since(api, run):
    run(VERSION_1)
    api.delete("/people/ana/")
    with pytest.raises(CommandError, match="holds, or has deleted, part of this export"):
        run(VERSION_1)
    api.get("/people/ana/", expect=404)


DAMAGE = {
    "Malformed JSON": lambda text: text[: len(text) // 2],
    "this Memotide reads 1": lambda text: text.replace('"version": 1', '"version": 2', 1),
    "messages: .*at:": lambda text: text.replace("2024-01-01T10", "yesterday", 1),
    "memos: .*kind:": lambda text: text.replace('"kind": "fact"', '"kind": "rumour"', 1),
    "people: .*Mars": lambda text: text.replace("Europe/Kyiv", "Mars/Olympus"),
    "not finite": lambda text: text.replace('"weight": ', '"weight": NaN, "was": ', 1),
    "'ref' is missing": lambda text: text.replace('"ref"', '"fer"', 1),
    'must begin with "format"': lambda text: json.dumps(json.loads(text), sort_keys=True),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_export_stores_nothing_and_says_why(run, workspace, cause):
    with pytest.raises(CommandError, match=cause):
        run(DAMAGE[cause](VERSION_1.read_text(encoding="utf-8")))
    assert not workspace.people.exists()
