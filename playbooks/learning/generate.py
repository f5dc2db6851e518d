"""Generate: find the patterns in traces that the current playbook does not yet explain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playbooks.bullets import Action, Bullet, Condition, Selector
from playbooks.learning.hypotheses import as_seen, condition_cost, selector_cost
from playbooks.learning.replay import Replay

# Tastes change, so a pattern may hold only in the latest traces.
LOOKBACKS = (20, 40, 80)
FAINTEST = 1.3
MOST_CANDIDATES = 40


@dataclass(frozen=True)
class ProposedBullet:
    bullet: Bullet
    since: int  # the first episode of the stretch in which it was found
    z: float
    rivals: float  # how many patterns had the same chance to look this good by luck
    promise: float


def generate(
    replay: Replay, conditions: Sequence[Condition], selectors: Sequence[Selector], action: Action
) -> list[ProposedBullet]:
    """Bullets with this action, the most promising first."""
    if not conditions or not selectors:
        return []
    evidence = replay.evidence
    holding = np.array([evidence.holding(condition) for condition in conditions], dtype=float)
    gain, variance = np.stack([replay.moments(evidence.matching(s)) for s in selectors], axis=2)
    count = len(evidence.episodes)
    starts = sorted({0, *(max(0, count - lookback) for lookback in LOOKBACKS)})
    sign = 1 if action == Action.FAVOUR else -1
    z_since = np.array(
        [
            sign * holding[:, i:] @ gain[i:] / np.sqrt(holding[:, i:] @ variance[i:] + 1e-9)
            for i in starts
        ]
    )
    z, start = z_since.max(axis=0), z_since.argmax(axis=0)
    cost = np.add.outer([condition_cost(c) for c in conditions], [*map(selector_cost, selectors)])
    # A weighted Bonferroni correction: plain patterns get more of the allowance for error.
    rivals = len(starts) * np.exp(cost) * np.exp(-cost).sum()
    promise = np.where(z >= FAINTEST, z**2 / 2 - cost, -np.inf)
    best = np.argsort(-promise, axis=None, kind="stable")[:MOST_CANDIDATES]
    return [
        ProposedBullet(
            bullet=Bullet(action, conditions[c], selectors[s], learned=True),
            since=starts[start[c, s]],
            z=z[c, s],
            rivals=rivals[c, s],
            promise=promise[c, s],
        )
        for c, s in zip(*np.unravel_index(best, z.shape), strict=True)
        if z[c, s] >= FAINTEST
    ]


def within_what_was_seen(replay: Replay, candidate: ProposedBullet) -> Bullet:
    bullet = candidate.bullet
    telling = replay.telling(bullet, candidate.since)
    situations = [replay.evidence.episodes[index].situation for index in telling]
    return replace(bullet, when=as_seen(bullet.when, situations))
