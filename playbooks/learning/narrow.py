"""Find the part of a bullet that helps, when the rest of it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playbooks.bullets import Bullet, Condition, Selector
from playbooks.learning.evidence import Floats, Mask
from playbooks.learning.hypotheses import condition_cost, selector_cost
from playbooks.learning.reflect import Reflection

LOOKBACK = 60
FEWEST_EPISODES = 4
CLEAR_GAP = 4.0


def narrowed(
    bullet: Bullet,
    reflection: Reflection,
    conditions: Sequence[Condition],
    selectors: Sequence[Selector],
) -> Bullet | None:
    evidence = reflection.evidence
    rows = evidence.rows(bullet) & (evidence.episode >= len(evidence.episodes) - LOOKBACK)
    margins = reflection.margins(bullet)
    best, best_promise = None, -np.inf
    for variant, cost in _variants(bullet, conditions, selectors):
        kept = rows & evidence.rows(variant)
        gap = _gap(margins, evidence.episode, kept, rows & ~kept)
        promise = gap**2 / 2 - cost
        if gap >= CLEAR_GAP and promise > best_promise and not reflection.is_doubtful(variant):
            best, best_promise = variant, promise
    return best


def _gap(margins: Floats, episode: np.ndarray, kept: Mask, dropped: Mask) -> float:
    """The kept rows' lead in standard errors, if both halves of the traces agree on it."""
    for rows, sign in ((kept, 1), (dropped, -1)):
        episodes = np.unique(episode[rows])
        if len(episodes) < FEWEST_EPISODES:
            return 0.0
        later = episode >= episodes[len(episodes) // 2]
        if any(sign * margins[rows & half].mean() <= 0 for half in (later, ~later)):
            return 0.0
    error = margins[kept | dropped].std() * np.sqrt(1 / kept.sum() + 1 / dropped.sum())
    return float((margins[kept].mean() - margins[dropped].mean()) / error)


def _variants(
    bullet: Bullet, conditions: Sequence[Condition], selectors: Sequence[Selector]
) -> Iterator[tuple[Bullet, float]]:
    if bullet.memos is None:
        return
    for condition in conditions:
        when = replace(bullet.when, **_stated(condition))
        if when != bullet.when and bullet.when.covers(when):
            yield replace(bullet, when=when), condition_cost(condition)
    for selector in selectors:
        memos = replace(bullet.memos, **_stated(selector))
        if memos != bullet.memos and bullet.memos.covers(memos):
            yield replace(bullet, memos=memos), selector_cost(selector)


def _stated(part: Condition | Selector) -> dict:
    return {name: value for name, value in vars(part).items() if value}
