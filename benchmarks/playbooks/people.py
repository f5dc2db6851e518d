"""A simulated person with hidden tastes, who knows Memotide only through its API."""

import random
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx2

LIVES = tomllib.loads(Path(__file__).with_name("lives.toml").read_text("utf-8"))
SORTS = list(LIVES["memos"])
MEMOS_OF_EACH_SORT = 6
FLIPPED = 0.15
SITUATIONS = [
    *({"emotion": name} for name in ("sadness", "anxiety", "joy")),
    *({"mode": name} for name in ("coach", "game")),
    {"emotion": "loneliness", "mode": "support"},
]


class Person:
    """Meets three of the situations, and in each wants one sort of memo."""

    def __init__(self, client: httpx2.Client, name: str, seed: int) -> None:
        self.client, self.name = client, name
        self.rng = random.Random(f"{seed} {name}")
        self.tastes = [(s, self.rng.choice(SORTS)) for s in self.rng.sample(SITUATIONS, 3)]

    def write_memos(self) -> None:
        for sort, texts in LIVES["memos"].items():
            kind, _, fact_type = sort.partition(" ")
            for text in self.rng.sample(texts, MEMOS_OF_EACH_SORT):
                at = datetime.now(UTC) - timedelta(days=self.rng.uniform(1, 60))
                memo = {"person": self.name, "text": text, "kind": kind, "at": at.isoformat()}
                self._post("/memos/", memo | ({"fact_type": fact_type} if fact_type else {}))

    def train(self, turns: int) -> None:
        for _ in range(turns):
            situation, taste = self.rng.choice(self.tastes)
            context = self._context(situation, "training")
            marks: dict[str, list[str]] = {"helpful": [], "harmful": []}
            for memo in context["memos"]:
                liked = (_sort_of(memo) == taste) != (self.rng.random() < FLIPPED)
                marks["helpful" if liked else "harmful"].append(memo["id"])
            if context["memos"]:
                self._post(f"/context/{context['id']}/feedback/", marks)

    def evolve(self) -> None:
        self._post(f"/people/{self.name}/playbook/evolve/", {})

    def wanted_share(self) -> float:
        """Of the first five places, on new messages. An empty place counts as a miss."""
        hits = sum(
            _sort_of(memo) == taste
            for situation, taste in self.tastes
            for memo in self._context(situation, "testing")["memos"][:5]
        )
        return hits / (5 * len(self.tastes))

    def _context(self, situation: dict[str, str], phase: str) -> dict[str, Any]:
        parts = LIVES["messages"][phase]
        text = f"{self.rng.choice(parts['openings'])} {self.rng.choice(parts['endings'])}"
        request: dict[str, Any] = {"person": self.name, "text": text, **situation}
        if "emotion" in situation:
            request["emotion"] = {"primary": situation["emotion"], "intensity": "medium"}
        return self._post("/context/", request)

    def _post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return self.client.post(path, json=body).raise_for_status().json()


def _sort_of(memo: dict[str, Any]) -> str:
    return f"{memo['kind']} {memo['fact_type'] or ''}".strip()
