"""The baseline: whole messages by stemmed BM25 alone, cut only by the budget."""

import math
import re
from collections import Counter

from benchmarks.prompt.histories import History
from core.language.words import STOP_WORDS, stem
from core.tokens import count_tokens

SATURATION, LENGTH_PENALTY = 1.2, 0.75


class Bm25:
    def __init__(self, history: History) -> None:
        self.budget = history.budget
        messages = history.messages
        self.counts = {m["id"]: Counter(terms(m["text"])) for m in messages}
        self.sizes = {m["id"]: count_tokens(_line(m)) for m in messages}
        self.frequencies = Counter(term for counts in self.counts.values() for term in counts)
        self.mean_length = sum(counts.total() for counts in self.counts.values()) / len(messages)

    def prompt(self, question: str) -> tuple[set[str], int]:
        """The messages that fit beside the question, and the tokens used."""
        wanted = set(terms(question))
        scores = {id: self._score(wanted, counts) for id, counts in self.counts.items()}
        found, tokens = set(), count_tokens(question)
        for id in sorted(scores, key=lambda id: -scores[id]):
            if scores[id] > 0 and tokens + self.sizes[id] <= self.budget:
                found.add(id)
                tokens += self.sizes[id]
        return found, tokens

    def _score(self, wanted: set[str], counts: Counter[str]) -> float:
        length = counts.total() / self.mean_length
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length)
        return sum(
            self._rarity(t) * counts[t] / (counts[t] + damping) for t in wanted & set(counts)
        )

    def _rarity(self, term: str) -> float:
        frequency = self.frequencies[term]
        return math.log(1 + (len(self.counts) - frequency + 0.5) / (frequency + 0.5))


def terms(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS]


def _line(message: dict[str, str]) -> str:
    speaker = message["person"] if message["role"] == "user" else message["role"]
    return f"{message['at'][:10]} {speaker}: {message['text']}\n"
