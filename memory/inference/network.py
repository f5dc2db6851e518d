"""Runs one set of DeBERTa weights with ONNX Runtime, in two halves so that it can stop early."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from .shape import HEADS, MAX_TOKENS

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

HALVES = ("lower", "upper")


def build(stem: Path, weights: Callable[[], Mapping[str, np.ndarray]]) -> list[Path]:
    """The graph of each half, which is written beside `stem` unless it is there."""
    paths = [stem.with_name(f"{stem.name}-{half}.onnx") for half in HALVES]
    if not all(path.is_file() for path in paths):
        # Only the process that builds them pays for importing onnx.
        from .graph import lower_half, upper_half

        with tempfile.TemporaryDirectory(dir=stem.parent) as drafts:
            for path, half in zip(paths, (lower_half, upper_half), strict=True):
                draft = Path(drafts, path.name)
                draft.write_bytes(half(weights()))
                draft.replace(path)
    return paths


class Network:
    def __init__(self, graphs: Sequence[Path], words: np.ndarray) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._lower, self._upper = (onnxruntime.InferenceSession(p, options) for p in graphs)
        self._words = words

    def begin(self, ids: Sequence[int]) -> np.ndarray:
        """Each token's hidden state after the early layers."""
        return _run(self._lower, self._words[list(ids)])

    def finish(self, hidden: np.ndarray) -> list[float]:
        """The probability of each label."""
        return _run(self._upper, hidden)[0].tolist()


def _run(half: onnxruntime.InferenceSession, hidden: np.ndarray) -> np.ndarray:
    length = len(hidden)
    row, column = np.ogrid[:length, :length]
    inputs = {
        "hidden": hidden,
        "distances": np.tile(row - column + length - 1, (HEADS, 1, 1)),
        "start": np.array([MAX_TOKENS - length]),
        "end": np.array([MAX_TOKENS + length - 1]),
    }
    return half.run(None, inputs)[0]
