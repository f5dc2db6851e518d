"""Reads LoCoMo (Maharana et al., ACL 2024) and sends it through the API."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import httpx2

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


@dataclass(frozen=True)
class Turn:
    id: str
    session: str
    speaker: str
    text: str
    at: datetime


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]
    answer: str

    def recall(self, found: Iterable[str]) -> float:
        return len(self.evidence.intersection(found)) / len(self.evidence)


@dataclass(frozen=True)
class Conversation:
    name: str
    speakers: list[str]
    turns: list[Turn]
    questions: list[Question]

    def send(self, client: httpx2.Client) -> None:
        """Each session is a chat between the two speakers, and one request."""
        for session, turns in groupby(self.turns, lambda turn: turn.session):
            body = {"id": session, "kind": "chat", "people": self.speakers}
            client.post("/sessions/", json=body).raise_for_status()
            messages = [
                {"id": turn.id, "person": turn.speaker, "text": turn.text, "at": str(turn.at)}
                for turn in turns
            ]
            sent = client.post("/messages/", json={"session": session, "messages": messages})
            sent.raise_for_status()

    def search(self, client: httpx2.Client, query: str, **fields: Any) -> list[dict[str, Any]]:
        body = {"person": self.speakers[0], "query": query, "types": ["message"], **fields}
        return client.post("/search/", json=body).raise_for_status().json()["results"]


def read(path: Path) -> list[Conversation]:
    return [_conversation(sample) for sample in json.loads(path.read_text(encoding="utf-8"))]


def _conversation(sample: dict[str, Any]) -> Conversation:
    talk = sample["conversation"]
    sessions = [key for key in talk if re.fullmatch(r"session_\d+", key)]
    turns = [_turn(turn, key, talk[f"{key}_date_time"]) for key in sessions for turn in talk[key]]
    ids = frozenset(turn.id for turn in turns)
    questions = [
        Question(item["question"], item["category"], evidence, str(item["answer"]))
        for item in sample["qa"]
        if item["category"] in CATEGORIES
        and (evidence := ids.intersection(re.findall(r"D\d+:\d+", " ".join(item["evidence"]))))
    ]
    speakers = [talk["speaker_a"], talk["speaker_b"]]
    return Conversation(sample["sample_id"], speakers, turns, questions)


def _turn(turn: dict[str, Any], session: str, time: str) -> Turn:
    image = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    at = datetime.strptime(time, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
    return Turn(turn["dia_id"], session, turn["speaker"], turn["text"] + image, at)
