"""Fit the classifiers to `examples/`: `python -m memory.capture.local.training`.

Each file there is named after a label, and holds one model-labelled text a line.
"""

import hashlib
from collections import Counter
from pathlib import Path

import numpy as np

from core.language import respell
from memory.capture.local.classifier import CLASSIFIERS, Classifier, Weights, softmax
from memory.capture.local.trimming import as_sentence, punctuated

EXAMPLES = Path(__file__).with_name("examples")
VECTOR_SCALE = 5.0  # A unit vector would be drowned by some thirty features of size one.
PENALTY = 0.7
STEPS = 120


def read_examples(classifier: Classifier) -> list[tuple[str, str]]:
    """Each label and text. Examples are written as typed, and tidied here as a message is."""
    tidy = as_sentence if classifier.examples == "clauses" else punctuated
    return [
        (path.stem, tidy(respell(line)) or punctuated(line))
        for path in _files(classifier)
        for line in path.read_text("utf-8").splitlines()
    ]


def examples_digest(classifier: Classifier) -> str:
    texts = (path.read_text("utf-8") for path in _files(classifier))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def _files(classifier: Classifier) -> list[Path]:
    return sorted((EXAMPLES / classifier.examples).glob("*.txt"))


def fit(classifier: Classifier, examples: list[tuple[str, str]]) -> Weights:
    labels = sorted({label for label, _ in examples})
    features = [classifier.features(text) for _, text in examples]
    counts = Counter(name for names in features for name in names)
    rows = {name: row for row, name in enumerate(sorted(n for n in counts if counts[n] > 1))}
    present = [sorted(rows[name] for name in names if name in rows) for names in features]
    vectors = np.array([classifier.vector(text) for _, text in examples]) * VECTOR_SCALE
    targets = np.eye(len(labels), dtype=np.float32)[[labels.index(label) for label, _ in examples]]
    weights = _descend(present, vectors, targets, len(rows))
    return Weights(labels, rows, weights[: len(rows)], weights[len(rows) :] * VECTOR_SCALE)


def _descend(
    present: list[list[int]], vectors: np.ndarray, targets: np.ndarray, features: int
) -> np.ndarray:
    """Adam on the penalised cross-entropy, which has one minimum."""
    example = np.repeat(np.arange(len(present)), [len(rows) for rows in present])
    feature = np.concatenate(present)
    weights = np.zeros((features + vectors.shape[1], targets.shape[1]), dtype=np.float32)
    mean, variance = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(STEPS):
        logits = _sums(weights, feature, example, len(present)) + vectors @ weights[features:]
        errors = softmax(logits) - targets
        gradient = np.vstack([_sums(errors, example, feature, features), vectors.T @ errors])
        gradient += PENALTY * weights
        mean = 0.9 * mean + 0.1 * gradient
        variance = 0.9 * variance + 0.1 * gradient**2
        weights -= 0.1 * (1 - step / STEPS) * mean / (np.sqrt(variance) + 1e-6)
    return weights


def _sums(values: np.ndarray, sources: np.ndarray, targets: np.ndarray, size: int) -> np.ndarray:
    """A product with a sparse matrix of ones: each source's row is added to its target's."""
    columns = np.ascontiguousarray(values.T)
    sums = [np.bincount(targets, column[sources], size) for column in columns]
    return np.array(sums, dtype=np.float32).T


def save(classifier: Classifier, weights: Weights, digest: str = "") -> None:
    np.savez_compressed(
        classifier.path,
        labels=weights.labels,
        features=list(weights.rows),
        of_features=weights.of_features.astype(np.float16),
        of_vector=weights.of_vector.astype(np.float16),
        examples_digest=digest,
    )


def main() -> None:
    for classifier in CLASSIFIERS:
        save(classifier, fit(classifier, read_examples(classifier)), examples_digest(classifier))


if __name__ == "__main__":
    main()
