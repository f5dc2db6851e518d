"""A bullet is data that code runs: in this situation, do that to those memos."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from playbooks.topics import spellings

Setting = tuple[str | None, str | None, int | None]


class Section(StrEnum):
    RETRIEVAL_STRATEGIES = "retrieval_strategies"
    CONTEXT_RULES = "context_rules"
    COMMON_MISTAKES = "common_mistakes"


class Action(StrEnum):
    FAVOUR = "favour"
    ADMIT = "admit"
    DEMOTE = "demote"
    EXCLUDE = "exclude"
    CORRECT = "correct"


SECTIONS = {
    Action.FAVOUR: Section.RETRIEVAL_STRATEGIES,
    Action.ADMIT: Section.RETRIEVAL_STRATEGIES,
    Action.DEMOTE: Section.CONTEXT_RULES,
    Action.EXCLUDE: Section.CONTEXT_RULES,
    Action.CORRECT: Section.COMMON_MISTAKES,
}


@dataclass(frozen=True)
class Situation:
    emotion: str | None = None
    mode: str | None = None
    stage: int | None = None
    topics: tuple[str, ...] = ()
    text: str = ""
    at: datetime | None = None

    @property
    def setting(self) -> Setting:
        return (self.emotion, self.mode, self.stage)


@dataclass(frozen=True)
class MemoFeatures:
    id: int
    kind: str
    fact_type: str = ""
    topics: tuple[str, ...] = ()
    age_days: float = 0.0


@dataclass(frozen=True)
class Condition:
    """Every field that is set must hold; within a field, any one value will do."""

    emotions: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()
    stages: tuple[int, ...] = ()
    topics: tuple[str, ...] = ()

    def holds(self, situation: Situation) -> bool:
        return (
            (not self.emotions or situation.emotion in self.emotions)
            and (not self.modes or situation.mode in self.modes)
            and (not self.stages or situation.stage in self.stages)
            and (not self.topics or not spellings(self.topics).isdisjoint(situation.topics))
        )

    def covers(self, other: "Condition") -> bool:
        return (
            _includes(self.emotions, other.emotions)
            and _includes(self.modes, other.modes)
            and _includes(self.stages, other.stages)
            and _includes(self.topics, other.topics)
        )


@dataclass(frozen=True)
class Selector:
    """Which memos a bullet acts on. Its fields combine as a condition's do."""

    kinds: tuple[str, ...] = ()
    fact_types: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    max_age_days: int | None = None
    ids: tuple[int, ...] = ()

    def matches(self, memo: MemoFeatures) -> bool:
        return (
            (not self.kinds or memo.kind in self.kinds)
            and (not self.fact_types or memo.fact_type in self.fact_types)
            and (not self.topics or not spellings(self.topics).isdisjoint(memo.topics))
            and (self.max_age_days is None or memo.age_days <= self.max_age_days)
            and (not self.ids or memo.id in self.ids)
        )

    def covers(self, other: "Selector") -> bool:
        as_old = self.max_age_days is None or (
            other.max_age_days is not None and other.max_age_days <= self.max_age_days
        )
        return (
            as_old
            and _includes(self.kinds, other.kinds)
            and _includes(self.fact_types, other.fact_types)
            and _includes(self.topics, other.topics)
            and _includes(self.ids, other.ids)
        )


@dataclass(frozen=True)
class Bullet:
    action: Action
    when: Condition = Condition()
    memos: Selector | None = None
    min_relevance: float | None = None
    mistake: str = ""
    correction: str = ""
    id: str = ""
    learned: bool = False
    helpful: int = 0
    harmful: int = 0

    @property
    def section(self) -> Section:
        return SECTIONS[self.action]

    @property
    def merit(self) -> float:
        """The share of helpful tags, drawn towards a half while there are few."""
        return (self.helpful + 1) / (self.helpful + self.harmful + 2)

    @property
    def rule(self) -> tuple[object, ...]:
        """What the bullet does. Two bullets with one rule are duplicates."""
        return (self.action, self.when, self.memos, self.min_relevance, self.correction)

    def selects(self, memo: MemoFeatures) -> bool:
        return self.memos is not None and self.memos.matches(memo)


@dataclass(frozen=True)
class Exploration:
    """Asks for a few memos that nothing else would show, since only what is shown gets rated."""

    seed: int = 0
    hunches: tuple[Bullet, ...] = ()
    settled: tuple[Setting, ...] = ()


@dataclass(frozen=True)
class Playbook:
    version: int = 0
    bullets: tuple[Bullet, ...] = ()
    exploration: Exploration | None = None


def _includes(wide: tuple[object, ...], narrow: tuple[object, ...]) -> bool:
    return not wide or (bool(narrow) and set(narrow) <= set(wide))
