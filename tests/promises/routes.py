"""Every way to read. Each reads as one person, and holds the answer against the ledger."""

import io
import re

from operations.exporting import export_data
from tests.promises.facts import PEOPLE, QUESTION, markers_in
from tests.protocols import test_mcp, test_mem0

ROUTES = []
#: What a line of a prompt quotes, before the brackets that hold its age and what it replaces.
QUOTED = re.compile(r'^- (?:[^:]*: )?("[^"]*")')


def route(function):
    ROUTES.append(function)
    return function


def only(allowed, answer):
    assert markers_in(answer) <= allowed, answer


def check_memo(ledger, reader, memo):
    only(ledger.recallable(reader), memo)
    if memo["status"] == "active":
        only(ledger.current(reader), memo["text"])


def check_hit(ledger, reader, hit):
    if hit["type"] == "memo":
        return check_memo(ledger, reader, hit)
    only(ledger.recallable(reader), hit)
    if not hit["outdated"]:
        only(ledger.current(reader), hit["text"])
        assert not any(
            ledger.is_outdated(w, reader) for w in ledger.words if w.message == hit["id"]
        ), hit
    return None


def check_block(ledger, reader, block):
    only(ledger.recallable(reader), block)
    for line in block.splitlines():
        if "outdated" not in line:
            only(ledger.current(reader), QUOTED.findall(line))


def sessions_of(ledger, reader):
    return [id for id, room in ledger.rooms.items() if room.people is None or reader in room.people]


@route
def memos(walk, reader):
    for memo in walk.api.memos(reader, status="all"):
        check_memo(walk.ledger, reader, memo)


@route
def history(walk, reader):
    if ids := [id for id, memo in walk.ledger.memos.items() if memo.reaches(reader)]:
        answer = walk.api.get(f"/memos/{walk.random.choice(ids)}/history/", person=reader)
        only(walk.ledger.recallable(reader), answer)


@route
def search(walk, reader):
    query = {"person": reader, "query": QUESTION, "limit": 100}
    for hit in walk.api.post("/search/", query)["results"]:
        check_hit(walk.ledger, reader, hit)


@route
def context(walk, reader):
    ledger = walk.ledger
    session = walk.random.choice([None, *sessions_of(ledger, reader)])
    turn = {"person": reader, "text": QUESTION, **({"session": session} if session else {})}
    answer = walk.api.post("/context/", turn)
    room = ledger.rooms.get(session)
    readers = [reader] if not room or room.kind == "partner" else room.people or ["a stranger"]
    for one in readers:
        only(ledger.recallable(one), answer)
    for memo in (*answer["memos"], *answer.get("essentials", ())):
        check_memo(ledger, reader, memo)
    if len(readers) == 1:
        for hit in answer["recalled"]:
            check_hit(ledger, *readers, hit)
        check_block(ledger, *readers, answer["block"])


@route
def overview(walk, reader):
    if {reader, subject := walk.random.choice(PEOPLE)} <= set(walk.people()):
        answer = walk.api.get(f"/people/{subject}/overview/", person=reader)
        only(walk.ledger.recallable(reader), answer)
        for memo in (memo for subject in answer["subjects"] for memo in subject["memos"]):
            only(walk.ledger.current(reader), memo["text"])


@route
def mcp(walk, reader):
    name, arguments = walk.random.choice([("recall", {"query": QUESTION}), ("overview", {})])
    text = test_mcp.call(walk.api, name, arguments, Memotide_Person=reader)
    only(walk.ledger.recallable(reader), text)
    check_block(walk.ledger, reader, text.partition("Changed lately:")[0])


@route
def mem0(walk, reader):
    path, body = walk.random.choice([("", {}), ("search/", {"query": QUESTION, "threshold": 0})])
    body = body | {"filters": {"user_id": reader}}
    for memory in test_mem0.send(walk.api, "post", f"v3/memories/{path}", body)["results"]:
        only(walk.ledger.recallable(reader), memory)
        only(walk.ledger.current(reader), memory["memory"].partition("(Said on")[0])


@route
def sessions(walk, reader):
    found = walk.api.get("/sessions/", person=reader)["results"]
    assert [session["id"] for session in found] == sessions_of(walk.ledger, reader)


@route
def transcript_and_summary(walk, reader):
    if walk.ledger.rooms:
        path = f"/sessions/{walk.random.choice(list(walk.ledger.rooms))}"
        only(walk.ledger.visible(reader), walk.api.get(f"{path}/messages/", person=reader))
        only(walk.ledger.recallable(reader), walk.api.get(f"{path}/summary/", person=reader))


@route
def exports(walk, reader):
    """A message that waits to be captured again keeps its earlier text until then."""
    workspace = walk.api.workspace
    person = walk.random.choice([None, workspace.people.filter(external_id=reader).first()])
    if walk.settled:
        export_data(workspace=workspace, person=person, out=(out := io.BytesIO()))
        allowed = walk.ledger.visible(reader) if person else walk.ledger.kept()
        for record in out.getvalue().splitlines():
            only(allowed, record)


def check_tables(walk):
    """What the routes read from, for everyone at once. It is cheap enough for every step."""
    ledger, workspace = walk.ledger, walk.api.workspace
    for memo in ledger.memos.values():
        only(ledger.kept(), memo.text)
        for reader in memo.audience if memo.audience is not None else ["a stranger"]:
            check_memo(ledger, reader, vars(memo))
    for text, keys, names, withheld in workspace.messages.values_list(
        "text", "audience__people", "audience__names", "withheld"
    ):
        for reader in names if keys is not None else ["a stranger"]:
            only(ledger.visible(reader) if withheld else ledger.recallable(reader), text)
    members = set(
        workspace.sessions.filter(people__isnull=False).values_list(
            "external_id", "people__external_id"
        )
    )
    assert members == {(id, p) for id, room in ledger.rooms.items() for p in room.people or ()}
