"""Every route in the URL conf, called with keys that should not get far."""

import io
import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import get_resolver
from django.utils import timezone
from rest_framework.test import APIClient

from core.api import WorkspaceView
from operations.exporting import export_data
from tests.operations.world import ANAS_WORDS
from tests.support.api import Api

EXPORT = Path(__file__).parent / "exporting" / "version_1.json"
OUR_WORDS = re.compile("|".join([*ANAS_WORDS.split(), "Tuesdays", "Thursdays"]), re.IGNORECASE)
ASKED = "Where does my sister live? When do we release?"
AS_ANA = ("memos/", "sessions/", "sessions/<session>/messages/", "sessions/<session>/summary/")
# What Ana said in a channel, or shared with Ben, is not hers alone.
ANAS_OWN = re.compile("Zanzibar|Olya|Quedlinburg|marzipan|origami|ukulele|warfarin|kumquat", re.I)
ONLY_READ = {"search/", "context/"}
NOT_FOR_A_PERSON = {"people/", "sessions/<session>/people/<person>/", "keys/", "keys/<key>/"}
BULLET = {"action": "demote", "memos": {"ids": ["tree"]}}
BODIES = {
    "POST messages/": {"session": "s1", "messages": [{"person": "ana", "text": "Hi", "id": "new"}]},
    "POST sessions/": {"id": "t2", "branched_from": {"session": "general", "message": "c1"}},
    "PATCH sessions/<session>/": {"stage": 3},
    "PATCH sessions/<session>/messages/<message>/": {"text": "Changed"},
    "PATCH people/<person>/": {"display_name": "Changed"},
    "PUT people/<person>/health/<day>/": {"steps": 1},
    "PATCH people/<person>/messages/<message>/": {"text": "Changed"},
    "POST memos/": {"person": "ana", "text": "I live in Paris."},
    "PATCH memos/<memo>/": {"pinned": True},
    "POST search/": {"person": "ana", "query": ASKED},
    "POST context/": {"person": "ana", "session": "s1", "text": ASKED},
    "POST context/<context>/feedback/": {"harmful": ["tree"]},
    "POST people/<person>/playbook/rollback/": {"version": 1},
    "POST people/<person>/playbook/bullets/": BULLET,
    "PUT people/<person>/playbook/bullets/<bullet>/": BULLET,
    "POST responses": {"model": "any", "user": "ana", "input": ASKED},
    "POST chat/completions": {
        "model": "any",
        "user": "ana",
        "messages": [{"role": "user", "content": ASKED}],
    },
}


def routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(entry.pattern))
        if hasattr(entry, "url_patterns"):
            yield from routes(entry.url_patterns, route)
        elif route.startswith("api/v1/") and route != "api/v1/":
            yield route.removeprefix("api/v1/"), entry.callback.cls


CALLS = [
    (method, route)
    for route, view in routes(get_resolver().url_patterns)
    for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
    if hasattr(view, method.lower())
]


@pytest.fixture
def call(api, run):
    run(EXPORT)
    api.settle()
    ids = {"person": "ana", "session": "s1", "memo": "tree", "day": "2024-03-01", "version": "1"}
    ids["context"] = api.post("/context/", {"person": "ana", "text": "How is my tree?"})["id"]
    ids["bullet"] = api.get("/people/ana/playbook/")["retrieval_strategies"][0]["id"]
    ids["key"] = api.post("/keys/", {})["id"]

    def call(client, method, route):
        named = ids | {"message": "m2" if "<session>" in route else "m7"}
        path = "/api/v1/" + re.sub(r"<(\w+)>", lambda part: named[part[1]], route)
        path += "?person=ana" * (method == "GET" and route in AS_ANA)
        body = BODIES.get(f"{method} {route.removesuffix('/' * route.startswith('chat'))}")
        answer = client.generic(method, path, json.dumps(body or {}), "application/json")
        return answer.status_code, answer.getvalue().decode()

    return call


def contents(workspace):
    export_data(workspace=workspace, person=None, out=(out := io.BytesIO()))
    return json.loads(out.getvalue()) | {"exported_at": list(workspace.traces.values())}


def test_every_route_takes_a_workspaces_key():
    assert all(issubclass(view, WorkspaceView) for _, view in routes(get_resolver().url_patterns))


@contextmanager
def undone():
    block = transaction.atomic()
    block._from_testcase = True  # As Django's own tests do, to let a durable block run inside.
    with block:
        yield
        transaction.set_rollback(True)


def test_no_route_shows_or_changes_another_workspaces_data(api, outsider, call, upstream):
    upstream.default = "Hello."
    before = contents(api.workspace)
    for method, route in CALLS:
        with undone():
            status, text = call(api.client, method, route)
            assert status < 300, f"Give {method} {route} a request that works for its owner: {text}"
        upstream.requests.clear()
        assert call(APIClient(), method, route)[0] == 401
        for has_the_same_ids in (False, True):
            with undone():
                if has_the_same_ids:
                    outsider.store("ana", "Another Ana, in another session.")
                status, text = call(outsider.client, method, route)
                assert status < 500, (method, route)
                assert not OUR_WORDS.search(text + str(upstream.requests)), (method, route)
                if "<" in route and method in ("GET", "DELETE") and not has_the_same_ids:
                    assert status == 404, (method, route)
                assert contents(api.workspace) == before, (method, route)


def test_every_route_holds_personal_read_only_and_expired_keys_to_their_limits(api, call, upstream):
    upstream.default = "Hello."
    ana, ben = Api(api.workspace, person="ana"), Api(api.workspace, person="ben")
    reader, expired = Api(api.workspace, read_only=True), Api(api.workspace, name="expired")
    api.workspace.api_keys.filter(name="expired").update(expiry_date=timezone.now())
    before = contents(api.workspace)
    for method, route in CALLS:
        assert call(expired.client, method, route)[0] == 401
        with undone():
            status, text = call(ana.client, method, route)
            assert status == 403 if route in NOT_FOR_A_PERSON else status < 300, (route, text)
        with undone():
            status, text = call(reader.client, method, route)
            assert status < 300 if method == "GET" or route in ONLY_READ else status == 403, route
            upstream.requests.clear()
            status, text = call(ben.client, method, route)
            assert not ANAS_OWN.search(text + str(upstream.requests)), (method, route)
            # Ben may start a thread in a channel. Every other call is about Ana.
            if (method, route) != ("POST", "sessions/"):
                assert status in (403, 404) or route in ("status/", "models"), (method, route)
                assert contents(api.workspace) == before, (method, route)
