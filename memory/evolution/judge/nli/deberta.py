"""The forward pass of a DeBERTa-v3 classifier (He et al., 2021), for short inputs.

NumPy on mapped weights needs no torch, and no second copy of the model in a second process.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

HEADS = 6
LAYERS = 12
EPSILON = 1e-7
# Up to this distance, each relative position has its own embedding. Past it they are bucketed.
MAX_TOKENS = 128


@dataclass(frozen=True)
class Deberta:
    weights: Mapping[str, np.ndarray]

    def classify(self, ids: Sequence[int]) -> np.ndarray:
        """The probability of each label."""
        words = self.weights["deberta.embeddings.word_embeddings.weight"][list(ids)]
        hidden = self._normalise(words, "deberta.embeddings")
        distances = self._distances(len(ids))
        for index in range(LAYERS):
            hidden = self._layer(hidden, distances, f"deberta.encoder.layer.{index}")
        pooled = _gelu(self._linear(hidden[0], "pooler.dense"))
        return _softmax(self._linear(pooled, "classifier"))

    def _distances(self, length: int) -> np.ndarray:
        """Embeddings of the relative positions from 1 - length to length - 1."""
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        zero = len(table) // 2
        return self._normalise(table[zero - length + 1 : zero + length], "deberta.encoder")

    def _layer(self, hidden: np.ndarray, distances: np.ndarray, name: str) -> np.ndarray:
        attended = self._attend(hidden, distances, f"{name}.attention.self")
        hidden = self._add(hidden, attended, f"{name}.attention.output")
        widened = _gelu(self._linear(hidden, f"{name}.intermediate.dense"))
        return self._add(hidden, widened, f"{name}.output")

    def _attend(self, hidden: np.ndarray, distances: np.ndarray, name: str) -> np.ndarray:
        """Content attends to content and to position, and position to content."""
        length = len(hidden)
        both = np.concatenate([hidden, distances])
        queries, position_queries = np.split(self._heads(both, f"{name}.query_proj"), [length], 1)
        keys, position_keys = np.split(self._heads(both, f"{name}.key_proj"), [length], 1)
        row, column = np.ogrid[:length, :length]
        distance = row - column + length - 1
        scores = (
            queries @ keys.mT
            + (queries @ position_keys.mT)[:, row, distance]
            + (keys @ position_queries.mT)[:, column, distance]
        ) / (3 * queries.shape[-1]) ** 0.5
        mixed = _softmax(scores) @ self._heads(hidden, f"{name}.value_proj")
        return mixed.swapaxes(0, 1).reshape(length, -1)

    def _heads(self, values: np.ndarray, name: str) -> np.ndarray:
        return self._linear(values, name).reshape(len(values), HEADS, -1).swapaxes(0, 1)

    def _add(self, hidden: np.ndarray, update: np.ndarray, name: str) -> np.ndarray:
        return self._normalise(hidden + self._linear(update, f"{name}.dense"), name)

    def _linear(self, values: np.ndarray, name: str) -> np.ndarray:
        return (self.weights[f"{name}.weight"] @ values.T).T + self.weights[f"{name}.bias"]

    def _normalise(self, values: np.ndarray, name: str) -> np.ndarray:
        centred = values - values.mean(-1, keepdims=True)
        unit = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + EPSILON)
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return unit * scale + shift


def _gelu(values: np.ndarray) -> np.ndarray:
    return 0.5 * values * (1 + np.tanh(0.7978845608 * values * (1 + 0.044715 * values * values)))


def _softmax(values: np.ndarray) -> np.ndarray:
    raised = np.exp(values - values.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
