"""One night for one person: reflect on the playbook, generate candidates, curate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playbooks.bullets import Action, Bullet, Setting
from playbooks.learning.curate import Delta, Operation, merge
from playbooks.learning.evidence import Episode, Evidence
from playbooks.learning.generate import ProposedBullet, generate, within_what_was_seen
from playbooks.learning.hunches import pick_hunches, settled_settings
from playbooks.learning.hypotheses import conditions_in, selectors_in
from playbooks.learning.mistakes import find_mistakes
from playbooks.learning.narrow import narrowed
from playbooks.learning.reflect import Reflection
from playbooks.learning.replay import Replay
from playbooks.learning.validate import holds_up, proposal_holds_up

RANKING = (Action.FAVOUR, Action.DEMOTE)
# An LLM's advice can bring a bullet's retirement forward, but only from this far along.
ADVISED_DOUBT = 0.8


@dataclass(frozen=True)
class Advice:
    """Deltas that an LLM proposed after reading the episodes before `unseen_from`."""

    deltas: tuple[Delta, ...] = ()
    unseen_from: int = 0


@dataclass(frozen=True)
class CycleResult:
    bullets: tuple[Bullet, ...]
    hunches: tuple[Bullet, ...] = ()
    settled: tuple[Setting, ...] = ()
    outdated: frozenset[int] = frozenset()  # episodes that are never to be passed in again


def run_cycle(
    bullets: Sequence[Bullet], episodes: Sequence[Episode], cap: int, advice: Advice | None = None
) -> CycleResult:
    """`episodes` are the person's latest, oldest first, counted before or not."""
    night = _Night(bullets, Evidence(episodes), cap)
    night.tag()
    if not night.evidence.memos:
        return CycleResult(night.bullets)
    if outdated := night.narrow_and_retire():
        night.ignore(outdated)
    if advice:
        night.consider(advice)
    unproven = night.adopt(Action.FAVOUR)
    night.adopt(Action.DEMOTE)
    for mistake in find_mistakes(
        night.evidence, night.conditions, night.evidence.favoured(night.bullets)
    ):
        night.merge(Operation.ADD, mistake)
    hunches = pick_hunches(unproven, night.evidence)
    return CycleResult(night.bullets, hunches, settled_settings(episodes), frozenset(outdated))


class _Night:
    def __init__(self, bullets: Sequence[Bullet], evidence: Evidence, cap: int) -> None:
        self.bullets = tuple(bullets)
        self.evidence = evidence
        self.cap = cap
        self.conditions = conditions_in(evidence)
        self.selectors = selectors_in(evidence)

    def tag(self) -> None:
        self.bullets = tuple(map(self._reflection().tagged, self.bullets))

    def narrow_and_retire(self) -> set[int]:
        """Returns the episodes from before a taste changed, which would only mislead now."""
        reflection, evidence = self._reflection(), self.evidence
        outdated = set()
        for bullet in [b for b in self.bullets if b.learned and b.action in RANKING]:
            failed = evidence.rows(bullet)
            if narrowing := narrowed(bullet, reflection):
                narrower, doubt = narrowing
                self.merge(Operation.UPDATE, narrower)
                failed = failed & ~evidence.rows(narrower)
            elif (doubt := reflection.doubt(bullet)).is_fatal:
                self.merge(Operation.REMOVE, bullet)
            else:
                continue
            outdated |= set(evidence.episode[failed & (evidence.episode < doubt.since)].tolist())
        return outdated

    def ignore(self, outdated: set[int]) -> None:
        episodes = enumerate(self.evidence.episodes)
        self.evidence = Evidence(
            [replace(e, rated=()) if i in outdated else e for i, e in episodes]
        )

    def consider(self, advice: Advice) -> None:
        """An LLM's word is never enough: the traces must agree with each delta."""
        for delta in advice.deltas:
            reflection = self._reflection()
            current = next((b for b in self.bullets if b.id == delta.bullet.id), None)
            doubt = reflection.doubt(current).level if current else 0.0
            if delta.operation != Operation.ADD and doubt < ADVISED_DOUBT:
                continue
            others = [bullet for bullet in self.bullets if bullet is not current]
            if delta.operation == Operation.REMOVE:
                self.merge(delta.operation, delta.bullet)
            elif proposal_holds_up(
                delta.bullet,
                Replay(self.evidence, others),
                reflection,
                unseen_from=advice.unseen_from,
                rivals=len(advice.deltas),
            ):
                self.merge(delta.operation, reflection.credited(delta.bullet, advice.unseen_from))

    def adopt(self, action: Action) -> list[ProposedBullet]:
        """Adds the best candidate that holds up and looks again. Returns the unproven ones."""
        for _ in range(self.cap):
            replay, reflection = Replay(self.evidence, self.bullets), self._reflection()
            candidates = generate(replay, self.conditions, self.selectors, action)
            best = next((c for c in candidates if holds_up(c, replay, reflection)), None)
            if best is None:
                return candidates
            bullet = reflection.credited(within_what_was_seen(replay, best), best.since)
            if not self.merge(Operation.ADD, bullet):
                break
        return []

    def merge(self, operation: Operation, bullet: Bullet) -> bool:
        before = self.bullets
        self.bullets = merge(before, Delta(operation, bullet), self.cap)
        return self.bullets != before

    def _reflection(self) -> Reflection:
        return Reflection(self.evidence, self.bullets)
