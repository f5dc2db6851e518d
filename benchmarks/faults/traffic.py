"""Clients that behave as the docs ask: they send a request again until it is acknowledged."""

import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx2

from benchmarks.chatter import small_talk

PEOPLE = 20
FACT = "My sister Olya lives in Lviv."
PATIENCE = 120


@dataclass
class Traffic:
    client: httpx2.Client
    urls: list[str]
    acknowledged: dict[str, dict[str, Any]] = field(default_factory=dict)
    retries: Counter[str] = field(default_factory=Counter)

    def send(self, number: int) -> None:
        """Each person repeats one fact, so a message processed twice or never shows in a count."""
        rng, person = random.Random(number), f"person-{number % PEOPLE}"
        text = FACT if rng.random() < 0.2 else small_talk(rng)
        message = {"id": f"m{number}", "person": person, "text": text}
        deadline = time.monotonic() + PATIENCE
        while not self._post(rng.choice(self.urls), {"session": person, "messages": [message]}):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Message {number} was never acknowledged.")
            time.sleep(0.2)
        self.acknowledged[message["id"]] = message

    def _post(self, url: str, body: dict[str, Any]) -> bool:
        outcome = "no answer"
        with suppress(httpx2.TransportError):
            response = self.client.post(f"{url}/api/v1/messages/", json=body)
            if response.status_code == 202:
                return True
            outcome = str(response.status_code)
        self.retries[outcome] += 1
        return False
