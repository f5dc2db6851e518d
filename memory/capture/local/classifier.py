"""Score a sentence for each kind of memo, by softmax regression over its meaning and grammar."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core.embeddings.providers import embedder_for
from core.language import parse_grammar
from memory.capture.local.features import features

# The weights were fitted to this model's vectors, so they cannot follow MEMOTIDE_EMBEDDER.
EMBEDDER = "local:Xenova/all-MiniLM-L6-v2"
# Health never fades, so a fact that may well be about health is filed there.
LEAST_HEALTH_SHARE = 0.25
WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Scores:
    """A probability for each label: a kind, "none", or "fact." and a type."""

    by_label: dict[str, float]

    def of(self, kind: str) -> float:
        return sum(p for label, p in self.by_label.items() if label.partition(".")[0] == kind)

    def best(self, kinds: frozenset[str]) -> str:
        return max(sorted(kinds), key=self.of)

    @property
    def fact_type(self) -> str:
        if self.by_label["fact.health"] >= LEAST_HEALTH_SHARE * self.of("fact"):
            return "health"
        labels = (label for label in self.by_label if label.startswith("fact."))
        return max(labels, key=self.by_label.__getitem__).removeprefix("fact.")


@dataclass(frozen=True)
class Model:
    labels: list[str]
    rows: dict[str, int]
    feature_weights: np.ndarray
    vector_weights: np.ndarray

    def score(self, names: set[str], vector: np.ndarray) -> Scores:
        rows = sorted(self.rows[name] for name in names if name in self.rows)
        logits = self.feature_weights[rows].sum(axis=0) + vector @ self.vector_weights
        return Scores(dict(zip(self.labels, softmax(logits).tolist(), strict=True)))


def classify(text: str) -> Scores:
    return load().score(features(parse_grammar(text)), embed(text))


def embed(text: str) -> np.ndarray:
    return embedder_for(EMBEDDER).embed([text])[0]


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


@cache
def load() -> Model:
    with np.load(WEIGHTS) as stored:
        return Model(
            labels=stored["labels"].tolist(),
            rows={name: row for row, name in enumerate(stored["features"].tolist())},
            feature_weights=stored["feature_weights"].astype(np.float32),
            vector_weights=stored["vector_weights"].astype(np.float32),
        )
