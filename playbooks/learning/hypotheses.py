"""The conditions and selectors that traces can suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from playbooks.bullets import Condition, MemoFeatures, Selector, Situation
from playbooks.learning.evidence import Evidence

FEWEST_EPISODES = 3
MOST_OF_EACH = 150
AGE_WINDOWS = (7, 30)


def conditions_in(evidence: Evidence) -> list[Condition]:
    """Simplest first, and only one of those that pick out the same episodes."""
    seen = Counter(c for e in evidence.episodes for c in dict.fromkeys(_conditions(e.situation)))
    common = [c for c, count in seen.most_common(MOST_OF_EACH) if count >= FEWEST_EPISODES]
    distinct: dict[bytes, Condition] = {}
    for condition in sorted(common, key=condition_cost):
        distinct.setdefault(evidence.holding(condition).tobytes(), condition)
    return list(distinct.values())


def selectors_in(evidence: Evidence) -> list[Selector]:
    """Likewise for memos. It takes two memos to say anything about their sort."""
    members = defaultdict(set)
    for memo in dict.fromkeys(evidence.memos):
        for selector in _selectors(memo):
            members[selector].add(memo.id)
    shared = [selector for selector, ids in members.items() if len(ids) > 1]
    shared.sort(key=lambda selector: (selector_cost(selector), -len(members[selector])))
    distinct: dict[bytes, Selector] = {}
    for selector in shared[:MOST_OF_EACH]:
        distinct.setdefault(evidence.matching(selector).tobytes(), selector)
    return list(distinct.values())


def condition_cost(when: Condition) -> float:
    """How much more evidence, in log-likelihood, a detail must bring to be worth stating."""
    return len(when.emotions) + len(when.modes) + 1.1 * len(when.stages) + 2 * len(when.topics)


def selector_cost(memos: Selector) -> float:
    fields = bool(memos.kinds) + 1.5 * bool(memos.topics) + 2 * (memos.max_age_days is not None)
    return fields - 0.01 * bool(memos.fact_types)


def as_seen(when: Condition, situations: Sequence[Situation]) -> Condition:
    """What was only ever seen in one mood or mode is not claimed for the others."""
    emotions = {situation.emotion for situation in situations}
    modes = {situation.mode for situation in situations}
    if len(emotions) == 1 and (emotion := emotions.pop()):
        when = replace(when, emotions=(emotion,))
    if len(modes) == 1 and (mode := modes.pop()):
        when = replace(when, modes=(mode,))
    return when


def _conditions(situation: Situation) -> Iterator[Condition]:
    emotion, mode, stage = situation.setting
    signals = [("emotions", emotion), ("modes", mode), ("stages", stage)]
    signals += [("topics", topic) for topic in situation.topics]
    known = [(field, (value,)) for field, value in signals if value is not None]
    for size in range(3):
        for fields in combinations(known, size):
            yield Condition(**dict(fields))  # type: ignore[arg-type]


def _selectors(memo: MemoFeatures) -> Iterator[Selector]:
    kind = Selector(kinds=(memo.kind,))
    yield kind
    if memo.fact_type:
        yield replace(kind, fact_types=(memo.fact_type,))
    for topic in memo.topics:
        yield Selector(topics=(topic,))
        yield replace(kind, topics=(topic,))
    for days in AGE_WINDOWS:
        if memo.age_days <= days:
            yield replace(kind, max_age_days=days)
