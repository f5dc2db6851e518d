"""How strongly a memo is held. A pure function of its standing and the time."""

import bisect
import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.policy.memos import MemosPolicy

MONTH = timedelta(days=30)
GRACE_MONTHS = 3
SUPPORT_WEIGHT = 0.05
BONUSES = ((timedelta(days=7), 0.10), (timedelta(days=30), 0.05))
HORIZON_DAYS = 100 * 365


@dataclass(frozen=True)
class Standing:
    confidence: float
    rate: float
    support: float
    last_reinforced_at: datetime
    idle_since: datetime


@dataclass(frozen=True)
class Strength:
    confidence: float
    fade: float
    support: float
    bonus: float

    @property
    def value(self) -> float:
        return round(min(1.0, self.confidence * self.fade + self.support + self.bonus), 4)


def strength_of(standing: Standing, now: datetime) -> Strength:
    age = now - standing.last_reinforced_at
    return Strength(
        confidence=standing.confidence,
        fade=_decayed(standing.rate, now - standing.idle_since - GRACE_MONTHS * MONTH),
        support=SUPPORT_WEIGHT * standing.support * _decayed(standing.rate, age),
        bonus=next((bonus for within, bonus in BONUSES if age < within), 0.0),
    )


def support_of(reinforcements: Iterable[tuple[datetime, float]], rate: float) -> float:
    """The weights, decayed up to the last one. From there on they all decay together."""
    weighted = list(reinforcements)
    last = max(said_at for said_at, _ in weighted)
    return sum(weight * _decayed(rate, last - said_at) for said_at, weight in weighted)


def falls_below(standing: Standing, threshold: float) -> datetime | None:
    """The first day on which it is under the threshold, if that comes within a century."""

    def day(number: int) -> datetime:
        return standing.last_reinforced_at + timedelta(days=number)

    number = bisect.bisect_left(
        range(HORIZON_DAYS), True, key=lambda n: strength_of(standing, day(n)).value < threshold
    )
    return day(number) if number < HORIZON_DAYS else None


def decay_rate(
    *, kind: str, fact_type: str, state: str, pinned: bool, policy: MemosPolicy
) -> float:
    if pinned:
        return 0.0
    if kind == "fact":
        return 0.0 if fact_type == "health" else policy.fact_decay_rate
    return policy.decay_rate if kind in ("note", "gratitude", "event") or state == "done" else 0.0


def _decayed(rate: float, elapsed: timedelta) -> float:
    return math.exp(-rate * max(0.0, elapsed / MONTH))
