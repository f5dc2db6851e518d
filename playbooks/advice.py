"""The LLM engine: a model reflects on tallies and proposes deltas, which the cycle then tests.

It can propose what the local search cannot, such as one bullet for several emotions. It is shown
no memo or message and writes no prose, so no one's words can reach a playbook through it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from core import llm
from core.models import Workspace
from playbooks.bullets import Action, Bullet, Condition, Selector
from playbooks.learning.curate import Delta, Operation
from playbooks.learning.cycle import Advice
from playbooks.learning.evidence import Episode
from playbooks.wording import describe

FEWEST_EPISODES = 8
MOST_TALLIES = 150
OUTCOMES = {1: "helpful", 0: "passed_over", -1: "harmful"}


class Pattern(BaseModel):
    action: Literal["favour", "demote"]
    emotions: list[str] = []
    modes: list[str] = []
    stages: list[int] = []
    message_topics: list[str] = []
    kinds: list[str] = []
    fact_types: list[str] = []
    memo_topics: list[str] = []
    max_age_days: int | None = Field(None, ge=1, le=3650)

    @model_validator(mode="after")
    def names_only_what_it_was_shown(self, info: ValidationInfo) -> Self:
        tallies = (info.context or {}).get("tallies", [])
        for field, values in self:
            shown = {value for tally in tallies for value in tally.get(field, ())}
            if isinstance(values, list) and not shown.issuperset(values):
                raise ValueError(f"{field} has a value that no tally has")
        return self

    def as_bullet(self) -> Bullet:
        when = Condition(
            _set(self.emotions), _set(self.modes), _set(self.stages), _set(self.message_topics)
        )
        memos = Selector(
            _set(self.kinds), _set(self.fact_types), _set(self.memo_topics), self.max_age_days
        )
        return Bullet(Action(self.action), when, memos, learned=True)


class Proposal(BaseModel):
    operation: Operation
    id: str = ""
    pattern: Pattern | None = None

    @model_validator(mode="after")
    def is_complete(self, info: ValidationInfo) -> Self:
        ids = [bullet["id"] for bullet in (info.context or {}).get("bullets", [])]
        if self.operation != Operation.ADD and self.id not in ids:
            raise ValueError("no such bullet")
        if self.operation != Operation.REMOVE and self.pattern is None:
            raise ValueError("it needs a pattern")
        return self

    def as_delta(self) -> Delta:
        bullet = self.pattern.as_bullet() if self.pattern else Bullet(Action.FAVOUR)
        id_ = "" if self.operation == Operation.ADD else self.id
        return Delta(self.operation, replace(bullet, id=id_))


class Proposals(BaseModel):
    deltas: list[Proposal] = Field(max_length=200)


def ask_for_advice(
    workspace: Workspace, bullets: Sequence[Bullet], episodes: Sequence[Episode]
) -> Advice | None:
    """The later half of the episodes is held back, to test what the model proposes."""
    if not llm.enabled() or len(episodes) < FEWEST_EPISODES:
        return None
    half = len(episodes) // 2
    variables = {
        "tallies": _tallies(episodes[:half]),
        "bullets": [
            {"id": b.id, "does": describe(b), "helpful": b.helpful, "harmful": b.harmful}
            for b in bullets
            if b.learned and b.action != Action.CORRECT
        ],
    }
    try:
        proposals = llm.ask(workspace, "prompts/playbook.txt", variables, Proposals)
    except llm.LlmUnusable:
        return None
    return Advice(tuple(dict.fromkeys(p.as_delta() for p in proposals.deltas)), unseen_from=half)


def _tallies(episodes: Sequence[Episode]) -> list[dict[str, Any]]:
    counts: dict[tuple, Counter[str]] = defaultdict(Counter)
    for episode in episodes:
        emotion, mode, stage = episode.situation.setting
        for rated in episode.rated:
            labels = {
                "emotions": (emotion,),
                "modes": (mode,),
                "stages": (stage,),
                "message_topics": episode.situation.topics,
                "kinds": (rated.memo.kind,),
                "fact_types": (rated.memo.fact_type or None,),
                "memo_topics": rated.memo.topics,
                "age": ("under a week" if rated.memo.age_days <= 7 else "older",),
            }
            known = tuple((name, v) for name, v in labels.items() if v not in ((), (None,)))
            counts[known][OUTCOMES[rated.score]] += 1
    commonest = sorted(counts.items(), key=lambda item: -item[1].total())[:MOST_TALLIES]
    return [dict(labels) | outcomes for labels, outcomes in commonest]


def _set(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(sorted(set(values)))
