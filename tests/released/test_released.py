"""What the first release stored opens whole. `make.py` says where the files come from."""

import gzip
import io
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
import time_machine
from django.core.management import call_command
from django.db import connection

from config.backups.restore import restore
from config.schema import direct_connection
from core.jobs import drain
from core.models import Job, Workspace
from tests.promises.test_side_routes import recalled
from tests.support.api import Api

HERE = Path(__file__).parent
RELEASED = json.loads(gzip.decompress((HERE / "answers.json.gz").read_bytes()))


@contextmanager
def database(name):
    def use(name):
        connection.close()
        connection.close_pool()
        connection.settings_dict["NAME"] = name

    usual = connection.settings_dict["NAME"]
    with direct_connection() as server:
        server.execute(f'CREATE DATABASE "{name}"')
        use(name)
        try:
            yield
        finally:
            use(usual)
            server.execute(f'DROP DATABASE "{name}" WITH (FORCE)')


@pytest.fixture(scope="module")
def upgraded(django_db_setup, django_db_blocker):
    """The release's backup, restored and migrated, with its exports imported beside it."""
    with database_access(django_db_blocker), time_machine.travel(RELEASED["at"]):
        restore(path=HERE / "database.dump", replace=False)
        for name in ("whole", "faulty"):
            Workspace.objects.create(name=f"{name}-export")
            arguments = (HERE / f"{name}.json.gz", "--workspace", f"{name}-export")
            call_command("import_history", *arguments, stdout=io.StringIO(), stderr=io.StringIO())
        drain()
        assert not list(Job.objects.exclude(error="").values_list("kind", "error"))
        yield


@contextmanager
def database_access(blocker):
    with blocker.unblock(), database(f"{connection.settings_dict['NAME']}_released"):
        yield


@pytest.fixture(params=["", "-export"], ids=["database", "export"])
def whole(request, upgraded, db):
    return Api(Workspace.objects.get(name=f"whole{request.param}"))


@pytest.fixture(params=["", "-export"], ids=["database", "export"])
def faulty(request, upgraded, db):
    return Api(Workspace.objects.get(name=f"faulty{request.param}"))


def as_released(today, then):
    """Today's answer, less the fields that have been added since."""
    if isinstance(today, dict) and isinstance(then, dict):
        return {key: as_released(today[key], then[key]) for key in then if key in today}
    if isinstance(today, list) and isinstance(then, list) and len(today) == len(then):
        return list(map(as_released, today, then))
    return today


def test_everyone_reads_what_they_read_before(whole):
    with time_machine.travel(RELEASED["at"], tick=False):
        for path, then in RELEASED["answers"].items():
            assert as_released(whole.get(path), then) == then, path


def test_its_key_still_works(upgraded, db, client):
    headers = {"Authorization": f"Bearer {RELEASED['key']}"}
    assert client.get("/api/v1/people/ana/", headers=headers).json()["display_name"] == "Anastasija"


def test_its_memos_are_found_and_go_on_evolving(whole):
    turn = {"person": "ana", "text": "Where does my sister live?"}
    assert "My sister Olya lives in Lviv." in whole.post("/context/", turn)["block"]
    assert whole.remember("ana", "My sister Olya lives in Lviv.")["action"] == "reinforce"


def test_what_was_deleted_stays_deleted(whole):
    whole.say("ana", "A zeppelin, sent by mistake.", id="m6")
    found = whole.post("/search/", {"person": "ana", "query": "marzipan zeppelin"})["results"]
    assert not [hit for hit in found if "marzipan" in hit["text"] or "zeppelin" in hit["text"]]


def test_its_unfinished_jobs_are_done(upgraded, db):
    texts = Api(Workspace.objects.get(name="faulty")).texts("ben")
    assert sorted(texts) == ["I work as a nurse.", "My sister Olya lives in Lviv."]


def test_a_thread_remembers_its_parent(faulty):
    faulty.delete("/sessions/group/messages/root/")
    faulty.delete("/sessions/group/people/ben/")
    assert faulty.get("/sessions/trip/")["people"] == ["ana"]


def test_a_memo_whose_audience_was_erased_is_gone(faulty):
    assert not faulty.workspace.memos.filter(text__contains="gnome").exists()


def test_a_memo_that_went_back_to_its_private_wording_is_no_longer_shared(faulty):
    assert recalled(faulty, "eva", "lupus") == {}
    assert "I was diagnosed with lupus." in faulty.texts("ana")


@pytest.mark.parametrize(
    "text",
    [
        "I take 50 mg of sertraline.",
        "So you take 50 mg of sertraline.",
        "I play the accordion.",
        "Berlin is a fine place to live!",
    ],
)
def test_what_was_edited_archived_or_superseded_is_outdated(faulty, text):
    assert recalled(faulty, "ana", text)[text]


def test_an_edit_outlives_its_source(faulty):
    faulty.delete("/sessions/s1/messages/dose/")
    assert "I take 100 mg of sertraline." in faulty.texts("ana")
