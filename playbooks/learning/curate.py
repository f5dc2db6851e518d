"""Curate: a playbook changes only by small deltas, which code merges one at a time."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from playbooks.bullets import Action, Bullet


class Operation(StrEnum):
    ADD = "add"
    UPDATE = "update"
    REMOVE = "remove"


@dataclass(frozen=True)
class Delta:
    operation: Operation
    bullet: Bullet


def merge(bullets: Sequence[Bullet], delta: Delta, cap: int) -> tuple[Bullet, ...]:
    """Bullets that a client wrote are never touched, and no helpful one makes room for another."""
    if any(bullet.id == delta.bullet.id and not bullet.learned for bullet in bullets):
        return tuple(bullets)
    others = [bullet for bullet in bullets if bullet.id != delta.bullet.id]
    if delta.operation == Operation.REMOVE or any(covers(b, delta.bullet) for b in others):
        return tuple(others)
    newcomer, others = _absorb(delta.bullet, others)
    if delta.operation == Operation.ADD:
        crowd = _crowd(others, newcomer, cap)
        spare = [bullet for bullet in crowd if bullet.learned and bullet.helpful <= bullet.harmful]
        if crowd and not spare:
            return tuple(bullets)
        if crowd:
            others.remove(min(spare, key=lambda bullet: bullet.merit))
    order = {bullet.id: place for place, bullet in enumerate(bullets)}
    return tuple(sorted([*others, newcomer], key=lambda b: order.get(b.id, len(order))))


def covers(wide: Bullet, narrow: Bullet) -> bool:
    """Whether `wide` already does all that `narrow` would."""
    if wide.memos is None or narrow.memos is None:
        return wide.rule == narrow.rule
    return (
        (wide.action, wide.min_relevance) == (narrow.action, narrow.min_relevance)
        and wide.when.covers(narrow.when)
        and wide.memos.covers(narrow.memos)
    )


def diff(before: Sequence[Bullet], after: Sequence[Bullet]) -> list[Delta]:
    """Changes in what bullets do or say. Their counts move every night and are no change."""
    old, new = {b.id: b for b in before}, {b.id: b for b in after}
    return [
        *(Delta(Operation.REMOVE, b) for b in before if b.id not in new),
        *(Delta(Operation.UPDATE, b) for b in after if b.id in old and _differ(old[b.id], b)),
        *(Delta(Operation.ADD, b) for b in after if b.id not in old),
    ]


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def _differ(old: Bullet, new: Bullet) -> bool:
    return (old.rule, old.mistake) != (new.rule, new.mistake)


def _absorb(newcomer: Bullet, others: Sequence[Bullet]) -> tuple[Bullet, list[Bullet]]:
    """A wider bullet takes over from the learned ones that it covers, and from the first its id."""
    absorbed = [bullet for bullet in others if bullet.learned and covers(newcomer, bullet)]
    merged = replace(
        newcomer,
        id=newcomer.id or (absorbed[0].id if absorbed else new_id()),
        # Their traces overlap, so a sum would count some twice.
        helpful=max(bullet.helpful for bullet in (newcomer, *absorbed)),
        harmful=max(bullet.harmful for bullet in (newcomer, *absorbed)),
    )
    return merged, [bullet for bullet in others if bullet not in absorbed]


def _crowd(bullets: Sequence[Bullet], newcomer: Bullet, cap: int) -> Sequence[Bullet]:
    """The bullets of which one must go to make room. Mistakes get at most half of the room."""
    mistakes = [bullet for bullet in bullets if bullet.action == Action.CORRECT]
    if newcomer.action == Action.CORRECT and len(mistakes) >= max(1, cap // 2):
        return mistakes
    return bullets if len(bullets) >= cap else []
