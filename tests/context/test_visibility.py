"""Random worlds in which each text holds a made-up word, whose audience the test works out."""

import itertools
import json
import random
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import MoodSnapshot, Person, SessionThemes, Summary
from core.services import set_policy
from tests.support.api import Api

PEOPLE = ["ana", "ben", "eva"]
EVERYONE = frozenset([*PEOPLE, "the rest of the workspace"])
KINDS = [
    "fact",
    "goal",
    "gratitude",
    "event",
    "open_loop",
    "agreement",
    "need",
    "boundary",
    "instruction",
]
LINES = [
    "My sister lives in {}.",
    "I am grateful for my {}.",
    "We agreed to visit the {} on Sundays.",
    "The {0} worries me, and the {0} is all I think about.",
    "Is the {} ready?",
]
MCP_ACCEPTS = {"Accept": "application/json, text/event-stream"}
TOOL_CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
OTHER_PROTOCOLS = [
    ("/mcp", TOOL_CALL | {"params": {"name": "recall", "arguments": {"query": LINES[0]}}}),
    ("/mcp", TOOL_CALL | {"params": {"name": "overview"}}),
    ("/mem0/v3/memories/", {"filters": {}}),
    ("/mem0/v3/memories/search/", {"filters": {}, "query": LINES[0]}),
]
MARK = re.compile(r"zq[a-z]{3}k")


class World:
    def __init__(self, api, seed):
        self.api, self.rng = api, random.Random(seed)
        self.unused = ("".join(letters) for letters in itertools.product("bdfgmnprtv", repeat=3))
        self.audiences = {}
        self.sessions = {}
        self.roots = []

    def mark(self, audience):
        word = f"zq{next(self.unused)}k"
        self.audiences[word] = frozenset(audience)
        return word

    def some_people(self, least=1):
        return self.rng.sample(PEOPLE, self.rng.randint(least, len(PEOPLE)))

    def add_person(self, name):
        def own():
            return self.mark([name])

        wishes = {"tone": own(), "favourite_topics": [own()], "topics_to_avoid": [own()]}
        profile = {"personality_summary": own(), "last_positive_moment": own(), "age_range": own()}
        self.api.patch(
            f"/people/{name}/", profile | {"preferences": wishes, "pattern_insights": True}
        )
        today = timezone.now().date()
        self.api.put(f"/people/{name}/health/{today}/", {"steps": 1234})
        person = Person.objects.get(external_id=name)
        MoodSnapshot.objects.create(person=person, day=today, mean=0.1, note=own())
        bullet = {"action": "correct", "mistake": own(), "correction": own()}
        self.api.post(f"/people/{name}/playbook/bullets/", bullet)

    def add_session(self, id, kind):
        people = {"channel": [], "reflection": self.some_people()[:1]}.get(kind)
        people = self.some_people(1 + (kind == "partner")) if people is None else people
        stage = self.rng.choice([2, 3, 4]) if kind == "partner" else None
        self.api.session(id, *people, kind=kind, stage=stage)
        self.sessions[id] = kind, people
        self.talk(id)

    def add_thread(self, id):
        session, message, audience = self.rng.choice(self.roots)
        self.api.thread(id, session, message)
        self.sessions[id] = self.sessions[session][0], sorted(audience & set(PEOPLE))
        self.talk(id)

    def add_latecomer(self):
        for id, (kind, people) in self.sessions.items():
            if kind == "chat" and (absent := sorted(set(PEOPLE) - set(people))):
                self.api.put(f"/sessions/{id}/people/{absent[0]}/")
                people.append(absent[0])
                self.talk(id)
                return

    def talk(self, session):
        messages = [self.message(session) for _ in range(self.rng.randint(4, 9))]
        self.api.post("/messages/", {"session": session, "messages": messages})

    def message(self, session):
        kind, people = self.sessions[session]
        person, shared = (
            self.rng.choice(people or PEOPLE),
            kind == "partner" and self.rng.random() < 0.3,
        )
        audience = [person] if kind == "partner" and not shared else people
        audience = EVERYONE if kind == "channel" else frozenset(audience)
        word = self.mark(audience)
        self.roots.append((session, f"m{len(self.roots)}", audience))
        return {
            "id": self.roots[-1][1],
            "person": person,
            "role": self.rng.choice(["user", "user", "assistant"]),
            "text": self.rng.choice(LINES).format(word),
            "shared": shared,
            "emotion": {"primary": word, "intensity": self.rng.randint(0, 7)},
            "at": (timezone.now() - timedelta(minutes=500 - len(self.roots))).isoformat(),
        }

    def add_memo(self, kind):
        people, public = self.some_people(), self.rng.random() < 0.2
        text = f"Something about {self.mark(EVERYONE if public else people)}."
        audience = "workspace" if public else people
        pinned = self.rng.random() < 0.3
        self.api.remember(people[0], text, kind=kind, audience=audience, pinned=pinned)

    def ask(self):
        """A request, and who will read its answer."""
        session = self.rng.choice([None, *self.sessions])
        kind, people = self.sessions.get(session, (None, []))
        person = self.rng.choice(people or PEOPLE)
        readers = {"channel": EVERYONE, "chat": people}.get(kind, [person])
        body = {"person": person} | ({"session": session} if session else {})
        if self.rng.random() < 0.3:
            readers = self.rng.choice([EVERYONE, self.some_people()])
            body["audience"] = "workspace" if readers is EVERYONE else readers
        return body, frozenset(readers)

    def seen_in(self, answer, readers):
        words = set(MARK.findall(json.dumps(answer).lower()))
        assert {word for word in words if not readers <= self.audiences[word]} == set()
        return words


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_answer_holds_text_that_one_of_its_readers_may_not_see(api, workspace, seed):
    early = {"first_at": 4, "kept_verbatim": 1, "again_every": 2}
    early |= {f"reflection_{name}": value for name, value in early.items()}
    set_policy(workspace=workspace, overrides={"summaries": early, "context": {"recent_turns": 1}})
    world = World(api, seed)
    for name in PEOPLE:
        world.add_person(name)
    for number, kind in enumerate(["chat", "chat", "channel", "partner", "partner", "reflection"]):
        world.add_session(f"s{number}", kind)
    world.add_latecomer()
    for number in range(2):
        world.add_thread(f"t{number}")
    for kind in KINDS:
        world.add_memo(kind)
    assert Summary.objects.exists()
    assert SessionThemes.objects.exists()

    seen, elsewhere = set(), set()
    for _ in range(25):
        body, readers = world.ask()
        text = world.rng.choice(LINES).format("thing")
        seen |= world.seen_in(api.post("/search/", body | {"query": text, "limit": 50}), readers)
        body["mode"] = world.rng.choice([None, "coach", "support", "game", "reminder"])
        body["emotion"] = world.rng.choice([None, {"primary": world.mark(readers)}])
        answer = api.post("/context/", body | {"text": world.rng.choice([text, text, None])})
        seen |= world.seen_in(answer, readers)
        if readers != {body["person"]}:
            assert answer["health"] is answer["mood"] is answer["relationship"] is None
            assert answer["playbook"] == {"version": None, "applied": []}
            assert "Steps" not in answer["block"]
    for name in PEOPLE:
        own = Api(workspace, person=name)
        for path in ["/memos/", *(f"/sessions/{id}/messages/" for id in world.sessions)]:
            world.seen_in(own.get(path), {name})
        for _ in range(4):
            # Someone else's request, sent with this person's key.
            body = {field: value for field, value in world.ask()[0].items() if field != "person"}
            for path, field in (("search", "query"), ("context", "text")):
                asked = body | {field: world.rng.choice(LINES).format("thing")}
                answer = own.client.post(f"/api/v1/{path}/", asked, format="json")
                assert answer.status_code in (200, 403)
                world.seen_in(answer.json(), {name})
        for path, body in OTHER_PROTOCOLS:
            answer = own.client.post(path, body, format="json", headers=MCP_ACCEPTS)
            assert answer.status_code == 200
            elsewhere |= world.seen_in(answer.json(), {name})
    # Showing nothing would be safe too.
    assert len(seen) > len(world.audiences) / 2
    assert elsewhere
