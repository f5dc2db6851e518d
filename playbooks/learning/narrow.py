"""Find the part of a bullet that still helps, when another part of it has failed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from playbooks.bullets import Bullet, Condition, Selector
from playbooks.learning.evidence import Evidence, Mask
from playbooks.learning.hypotheses import AGE_WINDOWS
from playbooks.learning.reflect import Doubt, Reflection

FEWEST_EPISODES = 3
CLEAR_GAP = 3.5


def narrowed(bullet: Bullet, reflection: Reflection) -> tuple[Bullet, Doubt] | None:
    """The narrower bullet, and the case against the part that it drops."""
    evidence = reflection.evidence
    rows = evidence.rows(bullet)
    best, best_gap = None, CLEAR_GAP
    for variant in _variants(bullet, evidence):
        kept = evidence.rows(variant)
        doubt = reflection.doubt(bullet, rows & ~kept)
        if doubt.is_fatal:
            # What was kept must have gone on helping while the rest was failing.
            meanwhile = rows & (evidence.episode >= doubt.since)
            gap = _gap(bullet, reflection, meanwhile & kept, meanwhile & ~kept)
            if gap > best_gap:
                best, best_gap = (variant, doubt), gap
    return best


def _gap(bullet: Bullet, reflection: Reflection, kept: Mask, dropped: Mask) -> float:
    """The kept rows' lead over the dropped ones, in standard errors."""
    margins = reflection.margins(bullet)
    if len(set(reflection.evidence.episode[kept])) < FEWEST_EPISODES or margins[kept].mean() <= 0:
        return 0.0
    error = margins[kept | dropped].std() * np.sqrt(1 / kept.sum() + 1 / dropped.sum())
    return float((margins[kept].mean() - margins[dropped].mean()) / error)


def _variants(bullet: Bullet, evidence: Evidence) -> Iterator[Bullet]:
    if bullet.memos is None:
        return
    rows = np.flatnonzero(evidence.rows(bullet))
    situations = [evidence.episodes[index].situation for index in evidence.episode[rows]]
    memos = [evidence.memos[row] for row in rows]
    conditions = {
        "emotions": {s.emotion for s in situations},
        "modes": {s.mode for s in situations},
        "stages": {s.stage for s in situations},
        "topics": {topic for s in situations for topic in s.topics},
    }
    selectors = {
        "kinds": {memo.kind for memo in memos},
        "fact_types": {memo.fact_type for memo in memos},
        "topics": {topic for memo in memos for topic in memo.topics},
    }
    for fields in _narrower(bullet.when, conditions):
        yield replace(bullet, when=replace(bullet.when, **fields))
    for fields in _narrower(bullet.memos, selectors):
        yield replace(bullet, memos=replace(bullet.memos, **fields))
    for days in AGE_WINDOWS:
        if bullet.memos.covers(younger := replace(bullet.memos, max_age_days=days)):
            yield replace(bullet, memos=younger)


def _narrower(part: Condition | Selector, seen: dict[str, set[Any]]) -> Iterator[dict[str, Any]]:
    """For each field: one of the values seen, or all of them but one."""
    for field, found in seen.items():
        values = getattr(part, field) or sorted(found - {None, ""})
        for value in values:
            yield {field: (value,)}
            if len(values) > 2 and field != "topics":
                yield {field: tuple(other for other in values if other != value)}
