"""People with hidden tastes, played against the real `apply` and cycle without a database."""

import random
from dataclasses import dataclass, field, replace

from playbooks.bullets import Condition, Exploration, MemoFeatures, Playbook, Selector, Situation
from playbooks.effects import Reason, apply
from playbooks.learning.cycle import run_cycle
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


def marks_all(wanted, rng):
    return 1 if wanted != (rng.random() < 0.15) else -1


def marks_helpful_only(wanted, rng):
    return max(0, marks_all(wanted, rng))


def marks_some(wanted, rng):
    return marks_all(wanted, rng) if rng.random() < 0.5 else 0


def marks_at_random(wanted, rng):
    return rng.choice((1, -1))


def marks_rarely_at_random(wanted, rng):
    return rng.choices((1, 0, -1), (1, 8, 1))[0]


@dataclass
class Simulated:
    seed: int
    conditions: list = field(default_factory=lambda: BY_EMOTION[:3])
    selectors: list = field(default_factory=lambda: BY_SORT)
    rater: object = marks_all
    limit: int = 10
    reads: int = 10
    relevant: int = 4

    def __post_init__(self):
        self.rng = random.Random(self.seed)
        topics = self.rng.sample(TOPICS * 8, 48)
        self.memos = [
            MemoFeatures(n, *SORTS[n % 8], (topics[n],), self.rng.uniform(0, 90)) for n in range(48)
        ]
        self.tastes = {when: self.rng.choice(self.selectors) for when in self.conditions}
        self.playbook = Playbook()
        self.episodes = []

    def change_taste(self, when):
        unused = [memos for memos in self.selectors if memos not in self.tastes.values()]
        self.tastes[when] = self.rng.choice(unused)

    def turn(self):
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

    def day(self, turns=20):
        for _ in range(turns):
            situation, effects, placed, taste = self.turn()
            rated = [
                Rated(memo, self.rater(taste.matches(memo), self.rng), p.reason == Reason.PROBE)
                for p in placed[: self.reads]
                for memo in [self.memos[p.id]]
            ]
            self.episodes.append(Episode(situation, tuple(rated), applied=tuple(effects.applied)))
            exploration = self.playbook.exploration or Exploration()
            self.playbook = replace(self.playbook, exploration=exploration)

    def night(self, advice=None):
        outcome = run_cycle(self.playbook.bullets, self.episodes, CAP, advice)
        exploration = Exploration(0, outcome.hunches, outcome.settled)
        self.playbook = Playbook(0, outcome.bullets, exploration)
        self.episodes = [replace(episode, counted=True) for episode in self.episodes[-WINDOW:]]

    def live(self, nights):
        for _ in range(nights):
            self.day()
            self.night()
        return self

    def wanted_share(self, turns=20):
        hits = 0
        for _ in range(turns):
            _, _, placed, taste = self.turn()
            hits += sum(taste.matches(self.memos[placement.id]) for placement in placed[:5])
        return hits / (5 * turns)
