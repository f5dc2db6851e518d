"""Each step does one thing through the API, and notes in the ledger what the docs promise of it.

A step returns early if there is nothing to do it to.
"""

import itertools
from contextlib import suppress
from functools import partial

from django.contrib.postgres.aggregates import ArrayAgg

from core import errors
from memory.models import LaterLink
from memory.services import merge_memos
from tests.context.chat.test_completions import PATH, ask, chunk
from tests.promises.facts import (
    FRAME_OF,
    PEOPLE,
    change_to,
    markers_in,
    request_to_forget,
    sentence,
)
from tests.promises.ledger import EVERYONE, Ledger, Room, StoredMemo, Words
from tests.support.upstream import Raw

WEIGHTS = {}
#: A fault needs several steps on one thing, so a step may name a sequel. This share are taken.
SEQUELS = 0.5


class Impossible(Exception):
    pass


def step(weight):
    def register(method):
        WEIGHTS[method.__name__] = weight
        return method

    return register


class Walk:
    def __init__(self, api, upstream, random):
        self.api, self.upstream, self.random = api, upstream, random
        self.ledger, self.log, self.sequel, self.settled = Ledger(), [], None, True
        self.unused = random.sample(sorted(FRAME_OF), len(FRAME_OF))
        self.ids = (f"n{number}" for number in itertools.count())
        self._open("chat", PEOPLE)
        self._open("partner", PEOPLE[:2])

    def take_a_step(self):
        while True:
            [name] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
            sequel, self.sequel = self.sequel, None
            with suppress(Impossible):
                (sequel if sequel and self.random.random() < SEQUELS else getattr(self, name))()
                break
        # Otherwise its jobs wait, and the next steps overtake them.
        self.settled = self.random.random() < 0.7
        if self.settled:
            self.log.append("the worker catches up")
            self.api.settle()
        self._read_memos()

    def people(self):
        return self.api.workspace.people.values_list("external_id", flat=True)

    @step(2)
    def open_session(self):
        kind = self.random.choice(["chat", "chat", "partner", "channel"])
        size = 2 if kind == "partner" else self.random.randint(1, 3)
        self._open(kind, () if kind == "channel" else self.random.sample(PEOPLE, size))

    @step(4)
    def start_thread(self):
        root = self._pick(self.ledger.messages("user"))
        parent = self.ledger.rooms[root.session]
        people = EVERYONE if parent.kind == "channel" else root.audience & parent.people
        self._need(people != set())
        branch = {"session": root.session, "message": root.message}
        self._send("post", "/sessions/", id=(id := next(self.ids)), branched_from=branch)
        self.ledger.rooms[id] = Room(parent.kind, people, root.session, root)
        self.sequel = partial(self.delete_message, root)

    @step(2)
    def add_person(self):
        id, room = self._pick([r for r in self.ledger.rooms.items() if r[1].people is not EVERYONE])
        person = self._pick([person for person in PEOPLE if person not in room.people])
        allowed = room.root is None or (
            room.root in self.ledger.words
            and person in room.root.audience & self.ledger.rooms[room.parent].people
        )
        self._send("put", f"/sessions/{id}/people/{person}/", expect=200 if allowed else 409)
        if allowed:
            room.people.add(person)

    @step(3)
    def remove_person(self, *sessions):
        rooms = self.ledger.rooms
        id = self._pick([id for id in sessions or rooms if len(rooms[id].people or ()) > 1])
        person = self.random.choice(sorted(rooms[id].people))
        self._send("delete", f"/sessions/{id}/people/{person}/")
        self.ledger.leave(id, person)

    @step(9)
    def say(self):
        session, person = self._seat()
        marker, shared = self._fresh(), self.random.random() < 0.5
        for _ in range(times := self.random.choice([1, 2, 2])):
            self._store(marker, sentence(marker), person, session, shared)
        self.sequel = partial(self.edit_memo, marker) if times > 1 else None

    @step(2)
    def say_again(self):
        earlier = self._pick(self.ledger.messages("user"))
        session, person = self._seat(earlier.person)
        self._store(earlier.marker, sentence(earlier.marker), person, session, shared=False)

    @step(3)
    def tell_of_a_change(self):
        """In other words than the memo's, so that it is the change model that ends or links it."""
        memo, marker = self._memo(lambda memo: memo.status == "active" and memo.person)
        session, person = self._seat(memo.person)
        new = self._fresh(marker)
        self._store(new, change_to(new), person, session, self.random.random() < 0.5)

    @step(6)
    def echo(self):
        """The assistant repeats something that all its readers may be told."""
        session, person = self._seat()
        readers = self._audience(session, person, shared=False) or ["a stranger"]
        current = set.intersection(*map(self.ledger.current, readers))
        told = self._pick([w for w in self.ledger.words if w.is_original and w.marker in current])
        text = f"As {told.person} put it: {sentence(told.marker)}"
        self._store(told.marker, text, person, session, shared=False, role="assistant")
        self.sequel = told.message and partial(self.delete_message, told)

    @step(3)
    def edit_message(self):
        said = self._pick(self.ledger.messages("user"))
        if self.random.random() < 0.5:
            said.text = f"Hello! {said.text}"
        else:
            said.marker, said.withheld, said.corrected_in = self._fresh(said.marker), False, None
            said.text = sentence(said.marker)
        self._send("patch", said.path, text=said.text)

    @step(3)
    def share_or_unshare_message(self):
        rooms = self.ledger.rooms
        said = self._pick(
            [w for w in self.ledger.messages("user") if rooms[w.session].kind == "partner"]
        )
        shared = not self.api.get(said.path)["shared"]
        self._send("patch", said.path, shared=shared)
        said.audience = self._audience(said.session, said.person, shared)
        # Where a memo has other sources, the message states it afresh in its new lane.
        if (memo := self.ledger.memos.get(said.corrected_in)) and len(memo.sources) > 1:
            said.corrected_in = None

    @step(3)
    def delete_message(self, *messages):
        said = self._pick(messages or self.ledger.messages())
        self._send("delete", said.path)
        self.ledger.drop(lambda words: words is said)
        if any(room.root is said for room in self.ledger.rooms.values()):
            self.sequel = partial(self.remove_person, said.session)

    @step(1)
    def delete_session(self):
        self._need(len(self.ledger.rooms) > 2)
        self._send("delete", f"/sessions/{(id := self._pick(list(self.ledger.rooms)))}/")
        self._close(id)

    @step(3)
    def write_memo(self):
        audience = self.random.sample(PEOPLE, self.random.choice([1, 1, 2]))
        subject, marker = self.random.choice([None, audience[0]]), self._fresh()
        body = {"text": sentence(marker), "person": subject, "audience": audience}
        memo = self._send("post", "/memos/", **body)["memo"]["id"]
        self.ledger.words.append(Words(marker, subject, set(audience), "written", memo=memo))
        self.sequel = None if subject else partial(self.erase, audience[0])

    @step(4)
    def edit_memo(self, holding=""):
        memo, marker = self._memo(lambda memo: holding in memo.text)
        self._send("patch", f"/memos/{memo.id}/", text=sentence(new := self._fresh(marker)))
        self._unshare(memo)
        for words in self.ledger.behind(memo):
            words.corrected_in = memo.id
        self.ledger.words.append(
            Words(new, memo.person, self._sources_of(memo), "written", memo=memo.id)
        )
        self._share(memo, new, memo.audience)
        if self.random.random() < 0.7:
            self._set_audience(memo, new)
        sources = [words for words in self.ledger.behind(memo) if words.message]
        self.sequel = partial(self.delete_message, *sources[:1])

    @step(3)
    def share_or_unshare_memo(self):
        self._set_audience(*self._memo())

    @step(1)
    def pin(self):
        memo, _ = self._memo(lambda memo: memo.status != "superseded")
        self._send("patch", f"/memos/{memo.id}/", pinned=True)

    @step(3)
    def archive_or_restore(self):
        memo, _ = self._memo(lambda memo: memo.status != "superseded")
        status = "archived" if memo.status == "active" else "active"
        self._send("patch", f"/memos/{memo.id}/", status=status)

    @step(2)
    def merge(self):
        keep, _ = self._memo(lambda memo: memo.status == "active")
        other, _ = self._memo(
            lambda m: m != keep and (m.person, m.audience) == (keep.person, keep.audience)
        )
        rows = {memo.external_id: memo for memo in self.api.workspace.memos.all()}
        try:
            merge_memos(keep=rows[keep.id], others=[rows[other.id]])
        except errors.Conflict:
            raise Impossible from None
        self.log.append(f"merge {other.id} into {keep.id}")
        for words in self.ledger.behind(other):
            if other.status != "active" or words.corrected_in:
                words.corrected_in, words.merged = keep.id, True
            words.memo = words.memo and keep.id

    @step(2)
    def link(self):
        """As evolution does when unsure: a private message may bear on a shared memo."""
        memo, _ = self._memo()
        said = self._pick([w for w in self.ledger.messages("user") if w.person == memo.person])
        self._need(memo.reaches(said.person) and said.message not in memo.sources)
        self.log.append(f"link {said.message} to {memo.id}")
        LaterLink.objects.get_or_create(
            memo=self.api.workspace.memos.get(external_id=memo.id),
            message=self.api.workspace.messages.get(external_id=said.message),
            defaults={"text": said.text, "confidence": 0.5},
        )

    @step(2)
    def delete_memo(self):
        self._delete(self._memo()[0])

    @step(2)
    def ask_to_forget(self):
        """What a request means is for a model to say. What it then takes must stay gone."""
        self._need(self.settled)
        memo, marker = self._memo(lambda memo: memo.person and memo.reaches(memo.person))
        session, person = self._seat(memo.person)
        self._store(marker, request_to_forget(marker), person, session, shared=False)
        self.api.settle()
        request, known = self.ledger.words[-1], self.ledger.memos
        self._read_memos()
        for id in known.keys() - self.ledger.memos.keys():
            self._note_deleted(known[id])
        withheld = self.api.workspace.messages.filter(withheld=True)
        ids = set(withheld.values_list("external_id", flat=True))
        for words in self.ledger.messages("user"):
            words.withheld |= words.message in ids
        if not request.withheld:
            self.delete_message(request)

    @step(2)
    def delete_memo_during_a_reply(self):
        memo, marker = self._memo(lambda memo: memo.status == "active" and memo.person)
        self._need(memo.reaches(memo.person))
        session = self._open("chat", [memo.person])
        self.upstream.script(Raw([chunk(content=f"It is {marker}.")]))
        question = sentence(marker).replace(marker, "what").replace(".", "?")
        body = ask(question, user=memo.person, stream=True, metadata={"session": session})
        response = self.api.client.post(f"/api/v1{PATH}", body, format="json")
        self._need(response.status_code == 200)
        if known := memo.text in str(self.upstream.requests.pop()["messages"][0]["content"]):
            self._delete(memo)
        list(response.streaming_content)
        reply = self.api.workspace.messages.filter(session__external_id=session).latest("pk")
        words = Words(marker, memo.person, {memo.person}, "assistant", session, reply.external_id)
        if known:
            self.ledger.words.append(words)
        else:
            self._send("delete", words.path)

    @step(1)
    def erase(self, person=None):
        person, ledger = person or self.random.choice(PEOPLE), self.ledger
        self._need(person in self.people())
        self._send("delete", f"/people/{person}/")
        ledger.drop(lambda words: words.person == person)
        for people in (
            *(w.audience for w in ledger.words),
            *(r.people for r in ledger.rooms.values()),
        ):
            (people or set()).discard(person)
        left = set(self.api.workspace.sessions.values_list("external_id", flat=True))
        for id in ledger.rooms.keys() - left:
            self._close(id)

    def _need(self, condition):
        if not condition:
            raise Impossible

    def _pick(self, options):
        """Mostly the latest."""
        self._need(options)
        return options[-1 - int(self.random.expovariate(0.6)) % len(options)]

    def _fresh(self, like=None):
        marker = self._pick([m for m in self.unused if not like or FRAME_OF[m] == FRAME_OF[like]])
        self.unused.remove(marker)
        return marker

    def _memo(self, suits=lambda memo: True):
        memos = [m for m in self.ledger.memos.values() if suits(m) and len(markers_in(m.text)) == 1]
        return (memo := self._pick(memos)), markers_in(memo.text).pop()

    def _seat(self, person=None):
        seats = {
            id: [p for p in PEOPLE if person in (None, p) and p in (room.people or PEOPLE)]
            for id, room in self.ledger.rooms.items()
            if room.people != set()
        }
        session = self._pick([id for id in seats if seats[id]])
        return session, self.random.choice(seats[session])

    def _send(self, method, path, expect=None, **body):
        self.log.append(f"{method.upper()} {path} {body or ''}")
        return self.api.send(method, path, body or None, expect)

    def _open(self, kind, people):
        id = next(self.ids)
        self._send("post", "/sessions/", id=id, kind=kind, **({"people": people} if people else {}))
        self.ledger.rooms[id] = Room(kind, set(people) or EVERYONE)
        return id

    def _close(self, session):
        gone = self.ledger.rooms.pop(session)
        self.ledger.drop(lambda words: words.session == session)
        for room in self.ledger.rooms.values():
            if room.parent == session:
                room.parent = gone.parent

    def _audience(self, session, person, shared):
        room = self.ledger.rooms[session]
        if room.kind == "channel":
            return EVERYONE
        return {person} if room.kind == "partner" and not shared else {person, *room.people}

    def _store(self, marker, text, person, session, shared, role="user"):
        id, shared = next(self.ids), shared and self.ledger.rooms[session].kind == "partner"
        message = {"id": id, "person": person, "role": role, "text": text, "shared": shared}
        self._send("post", "/messages/", session=session, messages=[message])
        audience = self._audience(session, person, shared)
        self.ledger.words.append(Words(marker, person, audience, role, session, id, text))

    def _sources_of(self, memo):
        audience = self.api.workspace.memos.get(external_id=memo.id).source_audience
        return EVERYONE if audience.people is None else set(audience.names)

    def _set_audience(self, memo, marker):
        owner = self.random.choice(sorted(self._sources_of(memo) or PEOPLE))
        audience = sorted({owner, self.random.choice(PEOPLE)})
        self._send("patch", f"/memos/{memo.id}/", audience=audience)
        self._unshare(memo)
        self._share(memo, marker, audience)
        for words in self.ledger.words:
            if words.memo == memo.id:
                words.audience = set(audience) & (words.audience or set(audience))

    def _share(self, memo, marker, audience):
        people = audience if audience is EVERYONE else set(audience)
        self.ledger.words.append(Words(marker, memo.person, people, "shared", memo=memo.id))

    def _unshare(self, memo):
        self.ledger.drop(lambda words: words.memo == memo.id and words.role == "shared")

    def _delete(self, memo):
        self._send("delete", f"/memos/{memo.id}/")
        self._note_deleted(memo)

    def _note_deleted(self, memo):
        for words in self.ledger.behind(memo):
            words.withheld = True
        self.ledger.drop(lambda words: words.memo == memo.id)

    def _read_memos(self):
        rows = self.api.workspace.memos.annotate(
            said=ArrayAgg("reinforcements__message__external_id")
        )
        fields = (
            "external_id",
            "text",
            "person__external_id",
            "audience__people",
            "audience__names",
        )
        self.ledger.memos = {
            id: StoredMemo(
                id,
                text,
                person,
                EVERYONE if keys is None else set(names),
                status,
                [*filter(None, said)],
            )
            for id, text, person, keys, names, status, said in rows.order_by("pk").values_list(
                *fields, "status", "said"
            )
        }
        for words in self.ledger.words:
            # What was merged in holds again once it is all that the memo has left.
            memo = self.ledger.memos.get(words.corrected_in)
            if words.merged and memo and words.marker in memo.text:
                words.corrected_in, words.merged = None, False
