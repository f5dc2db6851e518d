"""Fit the classifier to `examples/`: `python -m memory.capture.local.training`.

Each file there is named after a label, and holds one model-labelled sentence a line.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.language import parse_grammar
from memory.capture.local.classifier import WEIGHTS, Model, embed, softmax
from memory.capture.local.features import features

EXAMPLES = Path(__file__).with_name("examples")
VECTOR_SCALE = 5.0  # A unit vector would be drowned by some thirty features of size one.
PENALTY = 0.5
STEPS = 300


@dataclass(frozen=True)
class Example:
    label: str
    names: set[str]
    vector: np.ndarray


def read_examples() -> list[Example]:
    return [
        Example(path.stem, features(parse_grammar(f"{line}.")), embed(f"{line}."))
        for path in sorted(EXAMPLES.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]


def examples_digest() -> str:
    texts = (path.read_text("utf-8") for path in sorted(EXAMPLES.glob("*.txt")))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def fit(examples: list[Example]) -> Model:
    labels = sorted({example.label for example in examples})
    counts = Counter(name for example in examples for name in example.names)
    rows = {name: row for row, name in enumerate(sorted(n for n in counts if counts[n] > 1))}
    present = np.zeros((len(examples), len(rows)), dtype=np.float32)
    for line, example in zip(present, examples, strict=True):
        line[[rows[name] for name in example.names if name in rows]] = 1
    vectors = np.array([example.vector for example in examples]) * VECTOR_SCALE
    targets = np.eye(len(labels), dtype=np.float32)[[labels.index(e.label) for e in examples]]
    weights = _descend(np.hstack([present, vectors]), targets)
    return Model(labels, rows, weights[: len(rows)], weights[len(rows) :] * VECTOR_SCALE)


def _descend(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Gradient descent with momentum on the penalised cross-entropy, which has one minimum."""
    weights = np.zeros((inputs.shape[1], targets.shape[1]), dtype=np.float32)
    velocity = np.zeros_like(weights)
    for _ in range(STEPS):
        gradient = inputs.T @ (softmax(inputs @ weights) - targets) + PENALTY * weights
        velocity = 0.95 * velocity - gradient / len(inputs)
        weights += velocity
    return weights


def main() -> None:
    model = fit(read_examples())
    np.savez_compressed(
        WEIGHTS,
        labels=model.labels,
        features=list(model.rows),
        feature_weights=model.feature_weights.astype(np.float16),
        vector_weights=model.vector_weights.astype(np.float16),
        examples_digest=examples_digest(),
    )


if __name__ == "__main__":
    main()
