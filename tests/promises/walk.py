"""One random walk: what it has done so far, and the moves that its steps are made of."""

import itertools
from contextlib import suppress
from functools import partial

from django.contrib.postgres.aggregates import ArrayAgg

from tests.promises.facts import (
    FRAME_OF,
    PEOPLE,
    markers_in,
)
from tests.promises.ledger import EVERYONE, Ledger, Room, StoredMemo, Words

#: A fault needs several steps on one thing, so a step may name a sequel. This share are taken.
SEQUELS = 0.5


class Impossible(Exception):
    pass


class Walk:
    def __init__(self, api, upstream, random):
        self.api, self.upstream, self.random = api, upstream, random
        self.ledger, self.log, self.sequel, self.settled = Ledger(), [], None, True
        self.unused = random.sample(sorted(FRAME_OF), len(FRAME_OF))
        self.ids = (f"n{number}" for number in itertools.count())
        self.open_session("chat", PEOPLE)
        self.open_session("partner", PEOPLE[:2])

    def take_a_step(self, weights):
        while True:
            [step] = self.random.choices(list(weights), list(weights.values()))
            sequel, self.sequel = self.sequel, None
            with suppress(Impossible):
                (sequel if sequel and self.random.random() < SEQUELS else partial(step, self))()
                break
        # Otherwise its jobs wait, and the next steps overtake them.
        self.settled = self.random.random() < 0.7
        if self.settled:
            self.log.append("the worker catches up")
            self.api.settle()
        self.read_memos()

    def people(self):
        return self.api.workspace.people.values_list("external_id", flat=True)

    def need(self, condition):
        if not condition:
            raise Impossible

    def pick(self, options):
        """Mostly the latest."""
        self.need(options)
        return options[-1 - int(self.random.expovariate(0.6)) % len(options)]

    def fresh_marker(self, like=None):
        marker = self.pick([m for m in self.unused if not like or FRAME_OF[m] == FRAME_OF[like]])
        self.unused.remove(marker)
        return marker

    def pick_memo(self, suits=lambda memo: True):
        memos = [m for m in self.ledger.memos.values() if suits(m) and len(markers_in(m.text)) == 1]
        memo = self.pick([memo for memo in memos if not self.has_twin(memo)])
        return memo, markers_in(memo.text).pop()

    def has_twin(self, memo):
        """One message can put a marker in two memos, which the ledger cannot tell apart."""
        return any(
            other != memo
            and markers_in(other.text) == markers_in(memo.text)
            and set(other.sources) & set(memo.sources)
            for other in self.ledger.memos.values()
        )

    def pick_seat(self, person=None):
        seats = {
            id: [p for p in PEOPLE if person in (None, p) and p in (room.people or PEOPLE)]
            for id, room in self.ledger.rooms.items()
            if room.people != set()
        }
        session = self.pick([id for id in seats if seats[id]])
        return session, self.random.choice(seats[session])

    def send(self, method, path, expect=None, **body):
        self.log.append(f"{method.upper()} {path} {body or ''}")
        return self.api.send(method, path, body or None, expect)

    def open_session(self, kind, people):
        id = next(self.ids)
        self.send("post", "/sessions/", id=id, kind=kind, **({"people": people} if people else {}))
        self.ledger.rooms[id] = Room(kind, set(people) or EVERYONE)
        return id

    def close_session(self, session):
        gone = self.ledger.rooms.pop(session)
        self.ledger.drop(lambda words: words.session == session)
        for room in self.ledger.rooms.values():
            if room.parent == session:
                room.parent = gone.parent

    def audience_of(self, session, person, shared):
        room = self.ledger.rooms[session]
        if room.kind == "channel":
            return EVERYONE
        return {person} if room.kind == "partner" and not shared else {person, *room.people}

    def store(self, marker, text, person, session, shared, role="user"):
        id, shared = next(self.ids), shared and self.ledger.rooms[session].kind == "partner"
        message = {"id": id, "person": person, "role": role, "text": text, "shared": shared}
        self.send("post", "/messages/", session=session, messages=[message])
        audience = self.audience_of(session, person, shared)
        self.ledger.words.append(Words(marker, person, audience, role, session, id, text))

    def sources_of(self, memo):
        audience = self.api.workspace.memos.get(external_id=memo.id).source_audience
        return EVERYONE if audience.people is None else set(audience.names)

    def set_audience(self, memo, marker):
        owner = self.random.choice(sorted(self.sources_of(memo) or PEOPLE))
        audience = sorted({owner, self.random.choice(PEOPLE)})
        self.send("patch", f"/memos/{memo.id}/", audience=audience)
        self.unshare(memo)
        self.share(memo, marker, audience)
        for words in self.ledger.words:
            if words.memo == memo.id:
                words.audience = set(audience) & (words.audience or set(audience))

    def share(self, memo, marker, audience):
        people = audience if audience is EVERYONE else set(audience)
        self.ledger.words.append(Words(marker, memo.person, people, "shared", memo=memo.id))

    def unshare(self, memo):
        self.ledger.drop(lambda words: words.memo == memo.id and words.role == "shared")

    def delete_memo(self, memo):
        self.send("delete", f"/memos/{memo.id}/")
        self.note_deleted(memo)

    def note_deleted(self, memo):
        for words in self.ledger.behind(memo):
            words.withheld = True
        self.ledger.drop(lambda words: words.memo == memo.id)

    def read_memos(self):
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
