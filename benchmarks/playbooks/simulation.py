"""People with hidden tastes, played against the real `apply` and cycle without a database."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from playbooks.bullets import Condition, Exploration, MemoFeatures, Playbook, Selector, Situation
from playbooks.effects import Effects, Placement, PlacementReason, apply
from playbooks.learning.cycle import Advice, run_cycle
from playbooks.learning.evidence import Episode, Rated

CAP = 24
WINDOW = 240
EMOTIONS = ("sadness", "joy", "anxiety", "neutral")
MODES = ("support", "coach", "chat")
TOPICS = ("garden", "music", "work", "travel", "food", "money")
SORTS = [
    *(("fact", fact_type) for fact_type in ("family", "hobby", "health", "routine")),
    *((kind, "") for kind in ("goal", "gratitude", "event", "note")),
]
BY_SORT = [Selector(kinds=(kind,), fact_types=(type_,) if type_ else ()) for kind, type_ in SORTS]
BY_TOPIC = [Selector(topics=(topic,)) for topic in TOPICS]
BY_EMOTION = [Condition(emotions=(emotion,)) for emotion in EMOTIONS]
BY_MODE = [Condition(modes=(mode,)) for mode in MODES]
BY_STAGE = [Condition(stages=(stage,)) for stage in (2, 3, 4)]
BY_SUBJECT = [Condition(topics=(topic,)) for topic in TOPICS[:3]]
BY_BOTH = [Condition(emotions=(e,), modes=(m,)) for e in EMOTIONS[:2] for m in MODES[:2]]


def marks_all(wanted: bool, rng: random.Random) -> int:
    return 1 if wanted != (rng.random() < 0.15) else -1


def marks_helpful_only(wanted: bool, rng: random.Random) -> int:
    return max(0, marks_all(wanted, rng))


def marks_some(wanted: bool, rng: random.Random) -> int:
    return marks_all(wanted, rng) if rng.random() < 0.5 else 0


def marks_at_random(wanted: bool, rng: random.Random) -> int:
    return rng.choice((1, -1))


def marks_rarely_at_random(wanted: bool, rng: random.Random) -> int:
    return rng.choices((1, 0, -1), (1, 8, 1))[0]


@dataclass
class Simulated:
    seed: int
    conditions: Sequence[Condition] = field(default_factory=lambda: BY_EMOTION[:3])
    selectors: Sequence[Selector] = field(default_factory=lambda: BY_SORT)
    rater: Callable[[bool, random.Random], int] = marks_all
    limit: int = 10
    reads: int = 10
    relevant: int = 4

    def __post_init__(self) -> None:
        self.rng = random.Random(self.seed)
        topics = self.rng.sample(TOPICS * 8, 48)
        self.memos = [
            MemoFeatures(n, *SORTS[n % 8], (topics[n],), self.rng.uniform(0, 90)) for n in range(48)
        ]
        self.tastes = {when: self.rng.choice(self.selectors) for when in self.conditions}
        self.playbook = Playbook()
        self.episodes: list[Episode] = []

    def change_taste(self, when: Condition) -> None:
        unused = [memos for memos in self.selectors if memos not in self.tastes.values()]
        self.tastes[when] = self.rng.choice(unused)

    def favours(self, when: Condition, taste: Selector) -> bool:
        """Whether any bullet still favours most memos of a taste, in any part of a condition."""
        memos = [memo for memo in self.memos if taste.matches(memo)]
        situations = [
            Situation(e, m) for e in when.emotions or EMOTIONS for m in when.modes or MODES
        ]
        effects = [apply(self.playbook, situation) for situation in situations]
        return any(sum(e.boost(memo) > 0 for memo in memos) > len(memos) / 2 for e in effects)

    def turn(self) -> tuple[Situation, Effects, list[Placement], Selector]:
        when = self.rng.choice(self.conditions)
        situation = Situation(
            emotion=self.rng.choice(when.emotions or EMOTIONS),
            mode=self.rng.choice(when.modes or MODES),
            stage=self.rng.choice(when.stages or (None,)),
            topics=when.topics or (self.rng.choice(TOPICS),),
            text=str(self.rng.random()),
        )
        # The defaults only ever show the first half of the sorts.
        ranked = self.rng.sample([memo for memo in self.memos if memo.id % 8 < 4], self.relevant)
        effects = apply(self.playbook, situation)
        spare = [memo for memo in self.memos if memo not in ranked]
        placed = effects.arrange(ranked, spare, self.limit)
        return situation, effects, placed, self.tastes[when]

    def day(self, turns: int = 20) -> None:
        for _ in range(turns):
            situation, effects, placed, taste = self.turn()
            rated = [
                Rated(
                    memo,
                    self.rater(taste.matches(memo), self.rng),
                    p.reason == PlacementReason.PROBE,
                )
                for p in placed[: self.reads]
                for memo in [self.memos[p.id]]
            ]
            self.episodes.append(Episode(situation, tuple(rated), applied=tuple(effects.applied)))
            exploration = self.playbook.exploration or Exploration()
            self.playbook = replace(self.playbook, exploration=exploration)

    def night(self, advice: Advice | None = None) -> None:
        outcome = run_cycle(self.playbook.bullets, self.episodes, CAP, advice)
        exploration = Exploration(0, outcome.hunches, outcome.settled)
        self.playbook = Playbook(0, outcome.bullets, exploration)
        kept = [e for index, e in enumerate(self.episodes) if index not in outcome.outdated]
        self.episodes = [replace(episode, counted=True) for episode in kept[-WINDOW:]]

    def live(self, nights: int) -> Self:
        for _ in range(nights):
            self.day()
            self.night()
        return self

    def wanted_share(self, turns: int = 20) -> float:
        hits = 0
        for _ in range(turns):
            _, _, placed, taste = self.turn()
            hits += sum(taste.matches(self.memos[placement.id]) for placement in placed[:5])
        return hits / (5 * turns)
