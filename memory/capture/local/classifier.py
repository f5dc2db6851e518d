"""Softmax regressions over a text's meaning and wording, each fitted to a folder of `examples/`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from core.embeddings.providers import embedder_for
from memory.capture.local.features import grammar_features, word_features

# The weights were fitted to this model's vectors, so they cannot follow MEMOTIDE_EMBEDDER.
EMBEDDER = "local:Xenova/all-MiniLM-L6-v2"
# Health never fades, so a fact that may well be about health is filed there.
LEAST_HEALTH_SHARE = 0.25
WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Scores:
    """A probability for each label, such as "none", "goal" or "fact.health"."""

    by_label: dict[str, float]

    def of(self, *kinds: str) -> float:
        return sum(p for label, p in self.by_label.items() if label.partition(".")[0] in kinds)

    def best(self, kinds: frozenset[str]) -> str:
        return max(sorted(kinds), key=self.of)

    @property
    def fact_type(self) -> str:
        if self.by_label["fact.health"] >= LEAST_HEALTH_SHARE * self.of("fact"):
            return "health"
        labels = (label for label in self.by_label if label.startswith("fact."))
        return max(labels, key=self.by_label.__getitem__).removeprefix("fact.")


@dataclass(frozen=True)
class Weights:
    labels: list[str]
    rows: dict[str, int]
    of_features: np.ndarray
    of_vector: np.ndarray


@dataclass(frozen=True)
class Classifier:
    name: str
    examples: str
    features: Callable[[str], set[str]]
    embeds: bool = True
    folder: Path = WEIGHTS

    def score(self, text: str) -> Scores:
        weights = self._weights
        rows = sorted(weights.rows[name] for name in self.features(text) if name in weights.rows)
        logits = weights.of_features[rows].sum(axis=0) + self.vector(text) @ weights.of_vector
        return Scores(dict(zip(weights.labels, softmax(logits).tolist(), strict=True)))

    def vector(self, text: str) -> np.ndarray:
        return embed(text) if self.embeds else np.zeros(0, dtype=np.float32)

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.npz"

    @cached_property
    def _weights(self) -> Weights:
        with np.load(self.path) as stored:
            return Weights(
                labels=stored["labels"].tolist(),
                rows={name: row for row, name in enumerate(stored["features"].tolist())},
                of_features=stored["of_features"].astype(np.float32),
                of_vector=stored["of_vector"].astype(np.float32),
            )


# What a clause is: a kind of memo, nothing, or a request that gives a fact away ("aside").
CLAUSES = Classifier("clauses", "clauses", grammar_features)
# The same from its words alone, which spares most small talk a parse and a vector.
GLANCE = Classifier("glance", "clauses", word_features, embeds=False)
# What kind of memo the answer to an assistant's question would be.
QUESTIONS = Classifier("questions", "questions", word_features)
# Whether a reply answers a question at all.
REPLIES = Classifier("replies", "replies", word_features)
CLASSIFIERS = (CLAUSES, GLANCE, QUESTIONS, REPLIES)


def embed(text: str) -> np.ndarray:
    return embedder_for(EMBEDDER).embed([text])[0]


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
