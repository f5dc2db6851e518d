"""PostgreSQL is made to refuse writes as it does on a full disk. The fault run fills a real one."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from core import disk
from core.jobs import drain
from core.models import Job

FACT = "My sister Olya lives in Lviv."
TURN = {"person": "ana", "session": "s1", "text": "Where does Olya live?", "mode": "chat"}
GROWING = "core_requestcount conversations_message memory_memo memory_messagevector playbooks_trace"


@contextmanager
def refusing_writes():
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END'"
        )
        for table in GROWING.split():
            cursor.execute(
                f"CREATE TRIGGER refuse BEFORE INSERT ON {table} EXECUTE FUNCTION refuse()"
            )
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("DROP FUNCTION refuse CASCADE")


@contextmanager
def nearly_out_of_room():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(disk, "LEAST_FREE_BYTES", 2**62)
        yield


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("full_disk", [refusing_writes, nearly_out_of_room])
def test_contexts_go_on_status_names_it_and_jobs_resume(
    api, full_disk, time_machine, monkeypatch, settings, tmp_path
):
    settings.EMBEDDED_DATABASE_HOME = tmp_path
    monkeypatch.setattr(disk, "_refused_at", float("-inf"))
    api.say("ana", FACT)
    api.store("ana", "I am allergic to penicillin.")

    with full_disk():
        context = api.post("/context/", TURN)
        refusal = api.store("ana", "I love chess.", expect=503)
        for _ in range(7):
            drain()
            time_machine.move_to(timezone.now() + timedelta(minutes=1))
        status = api.get("/status/")

    assert FACT in str(context["messages"])
    assert context["degraded"] == ["trace"]
    assert refusal["error"]["message"] == disk.FULL
    assert (status["failed"], status["errors"]) == (0, [disk.FULL])
    api.settle()
    assert not Job.objects.exists()
    assert "I am allergic to penicillin." in api.texts("ana")
    assert api.post("/context/", TURN)["degraded"] == []
