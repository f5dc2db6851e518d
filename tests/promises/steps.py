"""Each step does one thing through the API, and notes in the ledger what the docs promise of it.

A step raises `Impossible` if there is nothing to do it to.
"""

from functools import partial

from core import errors
from memory.models import LaterLink
from memory.services import merge_memos
from tests.context.chat.test_completions import PATH, ask, chunk
from tests.promises.facts import (
    PEOPLE,
    change_to,
    request_to_forget,
    sentence,
)
from tests.promises.ledger import EVERYONE, Room, Words
from tests.promises.walk import Impossible
from tests.support.upstream import Raw

STEPS = {}


def step(weight):
    def register(function):
        STEPS[function] = weight
        return function

    return register


@step(2)
def open_session(walk):
    kind = walk.random.choice(["chat", "chat", "partner", "channel"])
    size = 2 if kind == "partner" else walk.random.randint(1, 3)
    walk.open_session(kind, () if kind == "channel" else walk.random.sample(PEOPLE, size))


@step(4)
def start_thread(walk):
    root = walk.pick(walk.ledger.messages("user"))
    parent = walk.ledger.rooms[root.session]
    people = EVERYONE if parent.kind == "channel" else root.audience & parent.people
    walk.need(people != set())
    branch = {"session": root.session, "message": root.message}
    walk.send("post", "/sessions/", id=(id := next(walk.ids)), branched_from=branch)
    walk.ledger.rooms[id] = Room(parent.kind, people, root.session, root)
    walk.sequel = partial(delete_message, walk, root)


@step(2)
def add_person(walk):
    id, room = walk.pick([r for r in walk.ledger.rooms.items() if r[1].people is not EVERYONE])
    person = walk.pick([person for person in PEOPLE if person not in room.people])
    allowed = room.root is None or (
        room.root in walk.ledger.words
        and person in room.root.audience & walk.ledger.rooms[room.parent].people
    )
    walk.send("put", f"/sessions/{id}/people/{person}/", expect=200 if allowed else 409)
    if allowed:
        room.people.add(person)


@step(3)
def remove_person(walk, *sessions):
    rooms = walk.ledger.rooms
    id = walk.pick([id for id in sessions or rooms if len(rooms[id].people or ()) > 1])
    person = walk.random.choice(sorted(rooms[id].people))
    walk.send("delete", f"/sessions/{id}/people/{person}/")
    walk.ledger.leave(id, person)


@step(9)
def say(walk):
    session, person = walk.pick_seat()
    marker, shared = walk.fresh_marker(), walk.random.random() < 0.5
    for _ in range(times := walk.random.choice([1, 2, 2])):
        walk.store(marker, sentence(marker), person, session, shared)
    walk.sequel = partial(edit_memo, walk, marker) if times > 1 else None


@step(2)
def say_again(walk):
    earlier = walk.pick(walk.ledger.messages("user"))
    session, person = walk.pick_seat(earlier.person)
    walk.store(earlier.marker, sentence(earlier.marker), person, session, shared=False)


@step(3)
def tell_of_a_change(walk):
    """In other words than the memo's, so that it is the change model that ends or links it."""
    memo, marker = walk.pick_memo(lambda memo: memo.status == "active" and memo.person)
    session, person = walk.pick_seat(memo.person)
    new = walk.fresh_marker(marker)
    walk.store(new, change_to(new), person, session, walk.random.random() < 0.5)


@step(6)
def echo(walk):
    """The assistant repeats something that all its readers may be told."""
    session, person = walk.pick_seat()
    readers = walk.audience_of(session, person, shared=False) or ["a stranger"]
    current = set.intersection(*map(walk.ledger.current, readers))
    told = walk.pick([w for w in walk.ledger.words if w.is_original and w.marker in current])
    text = f"As {told.person} put it: {told.text or sentence(told.marker)}"
    walk.store(told.marker, text, person, session, shared=False, role="assistant")
    walk.sequel = told.message and partial(delete_message, walk, told)


@step(3)
def edit_message(walk):
    said = walk.pick(walk.ledger.messages("user"))
    if walk.random.random() < 0.5:
        said.text = f"Hello! {said.text}"
    else:
        said.marker, said.withheld, said.corrected_in = walk.fresh_marker(said.marker), False, None
        said.text = sentence(said.marker)
    walk.send("patch", said.path, text=said.text)


@step(3)
def share_or_unshare_message(walk):
    rooms = walk.ledger.rooms
    said = walk.pick(
        [w for w in walk.ledger.messages("user") if rooms[w.session].kind == "partner"]
    )
    shared = not walk.api.get(said.path)["shared"]
    walk.send("patch", said.path, shared=shared)
    said.audience = walk.audience_of(said.session, said.person, shared)
    # Where a memo has other sources, the message states it afresh in its new lane.
    if (memo := walk.ledger.memos.get(said.corrected_in)) and len(memo.sources) > 1:
        said.corrected_in = None


@step(3)
def delete_message(walk, *messages):
    said = walk.pick(messages or walk.ledger.messages())
    walk.send("delete", said.path)
    walk.ledger.drop(lambda words: words is said)
    if any(room.root is said for room in walk.ledger.rooms.values()):
        walk.sequel = partial(remove_person, walk, said.session)


@step(1)
def delete_session(walk):
    walk.need(len(walk.ledger.rooms) > 2)
    walk.send("delete", f"/sessions/{(id := walk.pick(list(walk.ledger.rooms)))}/")
    walk.close_session(id)


@step(3)
def write_memo(walk):
    audience = walk.random.sample(PEOPLE, walk.random.choice([1, 1, 2]))
    subject, marker = walk.random.choice([None, audience[0]]), walk.fresh_marker()
    body = {"text": sentence(marker), "person": subject, "audience": audience}
    memo = walk.send("post", "/memos/", **body)["memo"]["id"]
    walk.ledger.words.append(Words(marker, subject, set(audience), "written", memo=memo))
    walk.sequel = None if subject else partial(erase, walk, audience[0])


@step(4)
def edit_memo(walk, holding=""):
    memo, marker = walk.pick_memo(lambda memo: holding in memo.text)
    walk.send("patch", f"/memos/{memo.id}/", text=sentence(new := walk.fresh_marker(marker)))
    walk.unshare(memo)
    for words in walk.ledger.behind(memo):
        words.corrected_in = memo.id
    walk.ledger.words.append(
        Words(new, memo.person, walk.sources_of(memo), "written", memo=memo.id)
    )
    walk.share(memo, new, memo.audience)
    if walk.random.random() < 0.7:
        walk.set_audience(memo, new)
    sources = [words for words in walk.ledger.behind(memo) if words.message]
    walk.sequel = partial(delete_message, walk, *sources[:1])


@step(3)
def share_or_unshare_memo(walk):
    walk.set_audience(*walk.pick_memo())


@step(1)
def pin(walk):
    memo, _ = walk.pick_memo(lambda memo: memo.status != "superseded")
    walk.send("patch", f"/memos/{memo.id}/", pinned=True)


@step(3)
def archive_or_restore(walk):
    memo, _ = walk.pick_memo(lambda memo: memo.status != "superseded")
    status = "archived" if memo.status == "active" else "active"
    walk.send("patch", f"/memos/{memo.id}/", status=status)


@step(2)
def merge(walk):
    keep, _ = walk.pick_memo(lambda memo: memo.status == "active")
    other, _ = walk.pick_memo(
        lambda m: m != keep and (m.person, m.audience) == (keep.person, keep.audience)
    )
    rows = {memo.external_id: memo for memo in walk.api.workspace.memos.all()}
    try:
        merge_memos(keep=rows[keep.id], others=[rows[other.id]])
    except errors.Clash:
        raise Impossible from None
    walk.log.append(f"merge {other.id} into {keep.id}")
    for words in walk.ledger.behind(other):
        if other.status != "active" or words.corrected_in:
            words.corrected_in, words.merged = keep.id, True
        words.memo = words.memo and keep.id


@step(2)
def link(walk):
    """As evolution does when unsure: a private message may bear on a shared memo."""
    memo, _ = walk.pick_memo()
    said = walk.pick([w for w in walk.ledger.messages("user") if w.person == memo.person])
    walk.need(memo.reaches(said.person) and said.message not in memo.sources)
    walk.log.append(f"link {said.message} to {memo.id}")
    LaterLink.objects.get_or_create(
        memo=walk.api.workspace.memos.get(external_id=memo.id),
        message=walk.api.workspace.messages.get(external_id=said.message),
        defaults={"text": said.text, "confidence": 0.5},
    )


@step(2)
def delete_memo(walk):
    walk.delete_memo(walk.pick_memo()[0])


@step(2)
def ask_to_forget(walk):
    """What a request means is for a model to say. What it then takes must stay gone."""
    walk.need(walk.settled)
    memo, marker = walk.pick_memo(lambda memo: memo.person and memo.reaches(memo.person))
    session, person = walk.pick_seat(memo.person)
    walk.store(marker, request_to_forget(marker), person, session, shared=False)
    walk.api.settle()
    request, known = walk.ledger.words[-1], walk.ledger.memos
    walk.read_memos()
    for id in known.keys() - walk.ledger.memos.keys():
        walk.note_deleted(known[id])
    withheld = walk.api.workspace.messages.filter(withheld=True)
    ids = set(withheld.values_list("external_id", flat=True))
    for words in walk.ledger.messages("user"):
        words.withheld |= words.message in ids
    if not request.withheld:
        delete_message(walk, request)


@step(2)
def delete_memo_during_a_reply(walk):
    memo, marker = walk.pick_memo(lambda memo: memo.status == "active" and memo.person)
    walk.need(memo.reaches(memo.person))
    session = walk.open_session("chat", [memo.person])
    walk.upstream.script(Raw([chunk(content=f"It is {marker}.")]))
    question = sentence(marker).replace(marker, "what").replace(".", "?")
    body = ask(question, user=memo.person, stream=True, metadata={"session": session})
    response = walk.api.client.post(f"/api/v1{PATH}", body, format="json")
    walk.need(response.status_code == 200)
    if known := memo.text in str(walk.upstream.requests.pop()["messages"][0]["content"]):
        walk.delete_memo(memo)
    list(response.streaming_content)
    reply = walk.api.workspace.messages.filter(session__external_id=session).latest("pk")
    words = Words(marker, memo.person, {memo.person}, "assistant", session, reply.external_id)
    if known:
        walk.ledger.words.append(words)
    else:
        walk.send("delete", words.path)


@step(1)
def erase(walk, person=None):
    person, ledger = person or walk.random.choice(PEOPLE), walk.ledger
    walk.need(person in walk.people())
    walk.send("delete", f"/people/{person}/")
    ledger.drop(lambda words: words.person == person)
    for people in (
        *(w.audience for w in ledger.words),
        *(r.people for r in ledger.rooms.values()),
    ):
        (people or set()).discard(person)
    left = set(walk.api.workspace.sessions.values_list("external_id", flat=True))
    for id in ledger.rooms.keys() - left:
        walk.close_session(id)
