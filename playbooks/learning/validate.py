"""A candidate goes live only if it beats the current playbook on traces that did not suggest it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from playbooks.bullets import Bullet
from playbooks.learning.evidence import Mask, direction
from playbooks.learning.generate import ProposedBullet
from playbooks.learning.reflect import Reflection
from playbooks.learning.replay import Replay

# Bounds the chance that one search over pure noise yields a bullet.
FALSE_ALARM = 0.004
SUGGESTED = 0.10
CONFIRMED = 0.02
TOLERABLE_DOUBT = 0.5
PLAIN_SHORTFALL = 3.0


def holds_up(candidate: ProposedBullet, replay: Replay, reflection: Reflection) -> bool:
    """The earlier half of its traces must suggest it, and the later half confirm it."""
    if candidate.z < 3:
        return False
    bullet = candidate.bullet
    telling = replay.telling(bullet, candidate.since)
    earlier, later = telling[: len(telling) // 2], telling[len(telling) // 2 :]
    return (
        replay.chance(bullet, telling) * candidate.rivals <= FALSE_ALARM
        and replay.chance(bullet, earlier) <= SUGGESTED
        and replay.chance(bullet, later) <= CONFIRMED
        and _is_worth_having(bullet, telling, replay, reflection)
    )


def proposal_holds_up(
    bullet: Bullet, replay: Replay, reflection: Reflection, *, unseen_from: int, rivals: int
) -> bool:
    """For a bullet from an LLM, only the traces that the LLM was not shown count."""
    unseen = replay.telling(bullet, unseen_from)
    return replay.chance(bullet, unseen) * rivals <= FALSE_ALARM / 4 and _is_worth_having(
        bullet, unseen, replay, reflection
    )


def _is_worth_having(
    bullet: Bullet, episodes: Sequence[int], replay: Replay, reflection: Reflection
) -> bool:
    """The effect is large, still there, and true of the sort of memo rather than of one memo."""
    evidence = replay.evidence
    rows = evidence.rows(bullet) & np.isin(evidence.episode, episodes)
    surprise = replay.surprise * direction(bullet)
    ids = np.unique(evidence.memo_id[rows])
    agreeing = sum(surprise[rows & (evidence.memo_id == id_)].sum() > 0 for id_ in ids)
    return (
        agreeing >= max(2, len(ids) / 2)
        and (evidence.score[rows] * direction(bullet)).mean() > 0
        and reflection.margins(bullet)[rows].mean() > 0
        and reflection.doubt(bullet).level < TOLERABLE_DOUBT
        and not _overreaches(bullet, rows, reflection)
    )


def _overreaches(bullet: Bullet, rows: Mask, reflection: Reflection) -> bool:
    """Whether it plainly fails for some emotion, mode or stage that it lays claim to."""
    evidence = reflection.evidence
    totals: dict[tuple[int, object], float] = defaultdict(float)
    for index, margin in zip(evidence.episode[rows], reflection.margins(bullet)[rows], strict=True):
        for signal in enumerate(evidence.episodes[index].situation.setting):
            totals[signal] += margin
    return min(totals.values()) < -PLAIN_SHORTFALL
