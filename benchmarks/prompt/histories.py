"""Reads each collection into one shape: a history to send, and questions with their evidence."""

import csv
import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.search import locomo

BUDGET, PREFERENCE_BUDGET = 2000, 500
OTHER_FACTS = 80

Json = dict[str, Any]


@dataclass(frozen=True)
class Question:
    text: str
    ability: str
    evidence: frozenset[str]
    answer: str


@dataclass(frozen=True, eq=False)
class History:
    workspace: str
    people: list[str]
    """The first of them asks."""
    sessions: dict[str, list[Json]]
    questions: list[Question]
    asked_at: str
    budget: int
    outdated: tuple[str, ...] = ()
    """Messages that a later one has updated."""

    @property
    def messages(self) -> list[Json]:
        return [message for messages in self.sessions.values() for message in messages]

    def send(self, client: httpx2.Client) -> None:
        """Every id is the collection's own, so sending a history again stores nothing."""
        for session, messages in self.sessions.items():
            body = {"id": session, "kind": "chat", "people": self.people}
            client.post("/sessions/", json=body).raise_for_status()
            sent = client.post("/messages/", json={"session": session, "messages": messages})
            sent.raise_for_status()

    def request(self, text: str) -> Json:
        return {"person": self.people[0], "text": text, "at": self.asked_at, "budget": self.budget}


def read_locomo(path: Path) -> list[History]:
    return [_of_conversation(conversation) for conversation in locomo.read(path)]


def read_beam(path: Path) -> list[History]:
    return [_of_entry("beam", entry, BUDGET) for entry in _entries(path)]


def read_preferences(path: Path, crowd: Path | None = None) -> list[History]:
    """With `crowd`, a table of talk, each person has first told of 80 other things."""
    if crowd is None:
        return [_of_entry("preferences", entry, PREFERENCE_BUDGET) for entry in _entries(path)]
    with crowd.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        facts = [row["first"] for row in rows if " || " not in row["first"]][:OTHER_FACTS]
    return [_of_entry("crowded", _crowded(e, facts), PREFERENCE_BUDGET) for e in _entries(path)]


def _entries(path: Path) -> list[Json]:
    return list(json.loads(path.read_text(encoding="utf-8")))


def _crowded(entry: Json, facts: list[str]) -> Json:
    start = datetime.fromisoformat(next(iter(entry["sessions"].values()))[0]["at"])
    earlier = [
        {"id": f"other-{n}", "text": text, "at": str(start - timedelta(hours=len(facts) - n))}
        for n, text in enumerate(facts)
    ]
    return entry | {"sessions": {"other": earlier, **entry["sessions"]}}


def _of_entry(workspace: str, entry: Json, budget: int) -> History:
    person = entry["name"]
    sessions = {
        f"{person}-{session}": [{"role": "user", **message, "person": person} for message in said]
        for session, said in entry["sessions"].items()
    }
    questions = [
        Question(item["question"], item["ability"], frozenset(item["evidence"]), item["answer"])
        for item in entry["questions"]
        if item["evidence"]
    ]
    outdated = tuple(id for item in entry["questions"] for id in item.get("outdated", ()))
    return History(workspace, [person], sessions, questions, entry["asked_at"], budget, outdated)


def _of_conversation(conversation: locomo.Conversation) -> History:
    sessions: dict[str, list[Json]] = {}
    for turn in conversation.turns:
        message = {"id": turn.id, "role": "user", "person": turn.speaker, "text": turn.text}
        sessions.setdefault(turn.session, []).append(message | {"at": str(turn.at)})
    questions = [
        Question(q.text, locomo.CATEGORIES[q.category], q.evidence, q.answer)
        for q in conversation.questions
    ]
    next_day = max(turn.at for turn in conversation.turns) + timedelta(days=1)
    return History(
        conversation.name, conversation.speakers, sessions, questions, str(next_day), BUDGET
    )
