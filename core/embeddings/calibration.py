"""Puts every embedder's cosines on one scale.

Unrelated texts score about 0.1 with one model and 0.7 with another, so each model is measured
once on the facts and questions in probes.tsv.
"""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

PROBES = Path(__file__).parent / "probes.tsv"
RELATED = 0.8
LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Calibration:
    unrelated: float
    related: float

    @classmethod
    def of(cls, vectors: np.ndarray) -> Self:
        """`vectors` embeds `probe_texts()`: each fact, followed by the question it answers."""
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        cosines = unit[::2] @ unit[1::2].T
        paired = np.eye(len(cosines), dtype=bool)
        return cls(float(cosines[~paired].mean()), float(cosines[paired].mean()))

    def scale(self, cosines: np.ndarray) -> np.ndarray:
        """0 for unrelated texts, and RELATED for a question and its answer."""
        spread = max(self.related - self.unrelated, LEAST_SPREAD)
        return (cosines - self.unrelated) / spread * RELATED


def probe_texts() -> list[str]:
    with PROBES.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [text for row in rows for text in (row["fact"], row["query"])]
