"""What a playbook does to one turn.

Effects only choose among memos that the caller offers, so they can bring in nothing that
visibility, a switch or an avoided topic has kept out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from core.language.emotions import emotion_name
from playbooks.bullets import Action, Bullet, MemoFeatures, Playbook, Selector, Situation
from playbooks.probes import Probes, plan_probes
from playbooks.topics import spellings

# Favoured memos take this many places at the top, or half of a longer list. The other places
# stay with what the message itself calls for.
FAVOURED_PLACES = 5


class PlacementReason(StrEnum):
    RELEVANT = "relevant"
    FAVOURED = "favoured"
    PROBE = "probe"


@dataclass(frozen=True)
class Placement:
    id: int
    reason: PlacementReason


@dataclass(frozen=True)
class Effects:
    bullets: tuple[Bullet, ...] = ()
    probes: Probes | None = None

    @property
    def applied(self) -> list[str]:
        return [bullet.id for bullet in self.bullets]

    @property
    def guidance(self) -> list[str]:
        return list(dict.fromkeys(b.correction for b in self.bullets if b.correction))

    @property
    def wanted(self) -> list[Selector]:
        """Memos that retrieval must fetch besides those that match the message."""
        fetching = (Action.FAVOUR, Action.ADMIT)
        return [b.memos for b in self.bullets if b.memos and b.action in fetching]

    def min_relevance(self, memo: MemoFeatures, default: float) -> float:
        floors = [b.min_relevance for b in self._on(memo, Action.ADMIT)]
        return min([default, *(floor for floor in floors if floor is not None)])

    def excludes(self, memo: MemoFeatures) -> bool:
        return bool(self._on(memo, Action.EXCLUDE, Action.CORRECT))

    def boost(self, memo: MemoFeatures) -> float:
        """A sort key that goes before any other score: above 0 is favoured, below is demoted."""
        if self._on(memo, Action.DEMOTE):
            return -1.0
        return sum(bullet.merit for bullet in self._on(memo, Action.FAVOUR))

    def arrange(
        self, ranked: Sequence[MemoFeatures], spare: Sequence[MemoFeatures], limit: int
    ) -> list[Placement]:
        """The memos to show, in order.

        `ranked` are those that the turn would show by itself, best first and not yet cut to the
        limit. `spare` are allowed but not relevant enough, also best first.
        """
        allowed = [memo for memo in (*ranked, *spare) if not self.excludes(memo)]
        by_boost = sorted(allowed, key=self.boost, reverse=True)
        favoured = [m for m in by_boost if self.boost(m) > 0][: max(FAVOURED_PLACES, limit // 2)]
        others = {memo.id for memo in ranked} - {memo.id for memo in favoured}
        relevant = sorted((m for m in allowed if m.id in others), key=lambda m: self.boost(m) < 0)
        placed = [Placement(memo.id, PlacementReason.FAVOURED) for memo in favoured]
        placed += [Placement(memo.id, PlacementReason.RELEVANT) for memo in relevant]
        if self.probes:
            places = self.probes.places(favoured=len(favoured), filled=len(placed), limit=limit)
            staying = {placement.id for placement in placed[: limit - len(places)]}
            unseen = [m for m in allowed if m.id not in staying and self.boost(m) <= 0]
            trials = [*self._crowded_out(favoured, by_boost), *self.probes.choose(unseen)]
            for place, memo in zip(places, trials, strict=False):
                placed = [placement for placement in placed if placement.id != memo.id]
                placed.insert(place, Placement(memo.id, PlacementReason.PROBE))
        return placed[:limit]

    def _crowded_out(
        self, favoured: Sequence[MemoFeatures], memos: Sequence[MemoFeatures]
    ) -> list[MemoFeatures]:
        """A memo of a strategy that got no place, which could otherwise never be judged again."""
        placed = {bullet for memo in favoured for bullet in self._on(memo, Action.FAVOUR)}
        waiting = [
            m for m in memos if self.boost(m) > 0 and placed.isdisjoint(self._on(m, Action.FAVOUR))
        ]
        return list(self.probes.choose(waiting))[:1] if self.probes else []

    def _on(self, memo: MemoFeatures, *actions: Action) -> list[Bullet]:
        return [b for b in self.bullets if b.action in actions and b.selects(memo)]


def apply(playbook: Playbook, situation: Situation) -> Effects:
    situation = _as_bullets_see_it(playbook, situation)
    return Effects(
        bullets=tuple(bullet for bullet in playbook.bullets if bullet.when.holds(situation)),
        probes=plan_probes(playbook.exploration, situation) if playbook.exploration else None,
    )


def _as_bullets_see_it(playbook: Playbook, situation: Situation) -> Situation:
    """A bullet may name a topic that capture does not know; the word itself then counts."""
    text = situation.text.lower()
    topics = {topic for bullet in playbook.bullets for topic in bullet.when.topics}
    named = sorted(
        topic for topic in topics if any(_names(text, form) for form in spellings([topic]))
    )
    emotion, mode = emotion_name(situation.emotion), situation.mode or None
    return replace(situation, emotion=emotion, mode=mode, topics=(*situation.topics, *named))


def _names(text: str, topic: str) -> bool:
    # \b would never match inside scripts that are written without spaces.
    return re.search(rf"(?<![a-z]){re.escape(topic)}(?![a-z])", text) is not None
