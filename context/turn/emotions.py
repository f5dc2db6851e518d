"""How the speaker feels now, and which way that is moving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

from core.language.emotions import is_sad

TREND_STEP = 2
SHIFT_STEP = 3
MAX_SHIFTS = 3


@dataclass(frozen=True)
class Emotion:
    primary: str = ""
    intensity: float | None = None
    energy: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Emotion":
        primary = fields.get("primary", "").strip().casefold()
        return cls(primary, fields.get("intensity"), fields.get("energy", ""))

    @property
    def is_sad(self) -> bool:
        return is_sad(self.primary)


@dataclass(frozen=True)
class Shift:
    before: Emotion
    after: Emotion


@dataclass(frozen=True)
class EmotionalState(Emotion):
    trend: str = "unknown"
    shifts: tuple[Shift, ...] = ()


def emotional_state(readings: Sequence[Emotion]) -> EmotionalState | None:
    """`readings` are oldest first, and the last is how they feel now."""
    if not readings:
        return None
    now = readings[-1]
    shifts = [Shift(a, b) for a, b in pairwise(readings) if _is_shift(a, b)]
    return EmotionalState(
        now.primary, now.intensity, now.energy, _trend(readings), tuple(shifts[-MAX_SHIFTS:])
    )


def _trend(readings: Sequence[Emotion]) -> str:
    levels = [reading.intensity for reading in readings if reading.intensity is not None]
    if len(levels) < 2:
        return "unknown"
    half = len(levels) // 2
    change = fmean(levels[-half:]) - fmean(levels[:half])
    if abs(change) < TREND_STEP:
        return "stable"
    return "escalating" if change > 0 else "de-escalating"


def _is_shift(before: Emotion, after: Emotion) -> bool:
    if before.primary and after.primary and before.primary != after.primary:
        return True
    if before.intensity is None or after.intensity is None:
        return False
    return abs(after.intensity - before.intensity) >= SHIFT_STEP
