"""Weighs the evidence for each candidate into a score, and a score into a relevance."""

from dataclasses import dataclass

import numpy as np

from core.embeddings.calibration import Calibration
from core.policy.search import SearchWeights
from memory.search.cues import Cues
from memory.search.evidence import measure
from memory.search.pool import Pool, PoolRow

EXACT_BONUS = 30.0
# A long reply matches many queries, and says less about the person than their own words do.
ADVICE_PENALTY, ADVICE_LENGTH = 2.0, 60

# The more texts there are, the better the best of them matches by chance. The score that means
# a relevance of 0.5 rises with it, and stays just above what off-topic queries reach.
CHANCE_SCORE = 1.8
CHANCE_GROWTH = 0.44
CHANCE_SIZES = (3, 10_000)
# A query about nobody in the conversation is likelier to be general knowledge, which some turn of
# a long history always resembles. It has further to go, from the first size to the second.
IMPERSONAL_SCORE = 0.9
IMPERSONAL_SIZES = (40, 500)
SOFTNESS = 1.5


@dataclass(frozen=True)
class Ranked:
    candidate: PoolRow
    score: float
    explanation: dict[str, float]
    """What each signal added. The parts sum to the score."""
    before: "Ranked | None" = None
    after: "Ranked | None" = None


def rank(
    pool: Pool,
    cues: Cues,
    calibration: Calibration,
    weights: SearchWeights,
    limit: int | None,
    *,
    own_words_first: bool = False,
) -> list[Ranked]:
    rows = pool.candidates
    if not rows:
        return []
    evidence = measure(pool, cues, calibration, sittings=bool(weights.sitting))
    parts = {name: evidence[name] * weight for name, weight in weights}
    parts["exact"] = np.array([row.is_exact for row in rows]) * EXACT_BONUS
    if own_words_first and not cues.wants_assistant:
        lengths = np.array([row.length * (row.speaker_id is None) for row in rows])
        parts["advice"] = -ADVICE_PENALTY * np.minimum(lengths / ADVICE_LENGTH, 1)
    scores = np.sum(list(parts.values()), axis=0)
    # Of equals, the one stored last is the likelier to be current.
    order = np.lexsort(([-row.id for row in rows], -scores.round(6)))
    best = [i for i in order.tolist() if rows[i].is_wanted][:limit]
    table = np.column_stack([scores, *parts.values()])[best].tolist()
    return [
        Ranked(rows[i], score, dict(zip(parts, added, strict=True)))
        for i, (score, *added) in zip(best, table, strict=True)
    ]


def relevance(score: float | np.ndarray, size: int, *, personal: bool = True) -> np.ndarray:
    """From 0 to 1, for a score among `size` texts. Chance matches stay under 0.5."""
    chance = CHANCE_SCORE + CHANCE_GROWTH * np.log(np.clip(size, *CHANCE_SIZES))
    if not personal:
        chance += np.interp(size, IMPERSONAL_SIZES, (0, IMPERSONAL_SCORE))
    return 0.5 + 0.5 * np.tanh((score - chance) / SOFTNESS / 2)
