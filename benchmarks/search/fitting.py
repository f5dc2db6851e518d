"""Chooses weights that make the evidence the likeliest among each question's candidates."""

import numpy as np

SHRINKAGE = 0.02
STEPS = 400
STEP_SIZE = 0.3


def fit(signals: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """`signals` is questions × candidates × signals; `evidence` marks the right candidates."""
    answerable = evidence.any(axis=1)
    spread = signals.reshape(-1, signals.shape[2]).std(axis=0).clip(min=1e-9)
    scaled = (signals[answerable] / spread).astype(np.float32)
    wanted = evidence[answerable] / evidence[answerable].sum(axis=1, keepdims=True)
    weights = np.zeros(len(spread), dtype=np.float32)
    for _ in range(STEPS):
        scores = scaled @ weights
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        errors = (chances - wanted).astype(np.float32).ravel()
        slope = errors @ scaled.reshape(len(errors), -1) / len(scaled) + SHRINKAGE * weights
        weights = (weights - STEP_SIZE * slope).clip(min=0)
    return weights / spread
