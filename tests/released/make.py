"""Makes the files beside it. Run it in a checkout of the release, never of today's code:

cd RELEASE && MEMOTIDE_HOME=$(mktemp -d) PYTHONPATH=. python PATH/TO/make.py
"""

import gzip
import json
import os
from pathlib import Path

import django
import time_machine

from config.launcher.database import database_in_use

HERE = Path(__file__).parent
NOW = "2026-12-01T12:00:00Z"


def answers(api):
    """What each person reads, by path."""
    found = {}

    def read(path):
        found[path] = api.get(path)
        return found[path]

    for person in ("ana", "ben", "eva"):
        for part in ("", "moods/", "messages/", "playbook/", "playbook/versions/"):
            read(f"/people/{person}/{part}")
        for session in read(f"/sessions/?person={person}")["results"]:
            read(f"/sessions/{session['id']}/messages/?person={person}")
        for memo in read(f"/memos/?person={person}&status=all")["results"]:
            read(f"/memos/{memo['id']}/history/?person={person}")
    return found


def leave_faults(api):
    """States that the release got wrong, and work that it had not finished."""

    def memo(word):
        return f"/memos/{api.workspace.memos.get(text__contains=word).external_id}/"

    api.post("/memos/", {"text": "The spare key is under the gnome.", "audience": ["zoe"]})
    api.delete("/people/zoe/")

    api.say("ana", "I take 50 mg of sertraline.", id="dose")
    api.say(None, "So you take 50 mg of sertraline.", role="assistant")
    api.patch(memo("sertraline"), {"text": "I take 100 mg of sertraline."})
    api.say("ana", "I play the accordion.")
    api.patch(memo("accordion"), {"status": "archived"})
    api.say("ana", "I live in Berlin.")
    api.say(None, "Berlin is a fine place to live!", role="assistant")
    api.say("ana", "I live in Paris.")

    api.say("ana", "I was diagnosed with lupus.", id="lupus")
    api.say("ana", "I was diagnosed with lupus.")
    api.patch(memo("lupus"), {"text": "I have a long illness.", "audience": ["ana", "eva"]})
    api.delete("/sessions/s1/messages/lupus/")

    api.session("group", "ana", "ben")
    api.say("ana", "Shall we plan the trip?", "group", id="root")
    api.thread("trip", "group", "root")

    api.say("ben", "I'm allergic to penicillin. My sister Olya lives in Lviv.", "s2", id="both")
    api.delete(memo("penicillin"))
    edited = "Hello! I'm allergic to penicillin. My sister Olya lives in Lviv."
    api.patch("/sessions/s2/messages/both/", {"text": edited})
    api.store("ben", "I work as a nurse.", "s2")


def main():
    from django.conf import settings
    from django.core.management import call_command
    from django.utils import timezone

    from core.models import Workspace
    from tests.operations.world import populate
    from tests.support.api import Api

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    whole, faulty = (Api(Workspace.objects.create(name=name)) for name in ("whole", "faulty"))
    with time_machine.travel(NOW):
        populate(whole)
        leave_faults(faulty)
        with time_machine.travel(now := timezone.now(), tick=False):
            record = {"at": now.isoformat(), "key": whole.key, "answers": answers(whole)}
        for name in ("whole", "faulty"):
            call_command("export_data", HERE / f"{name}.json.gz", "--workspace", name)
    (HERE / "answers.json.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    call_command("backup", HERE / "database.dump")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    with database_in_use():
        django.setup()
        main()
