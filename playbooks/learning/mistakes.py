"""A memo that is marked harmful again and again in one situation becomes a common mistake."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from playbooks.bullets import Action, Bullet, Condition, MemoFeatures, Selector
from playbooks.learning.evidence import Evidence, Mask, Source
from playbooks.learning.hypotheses import as_seen, condition_cost
from playbooks.wording import describe_sort

FALSE_ALARM = 0.002
FEWEST_MARKS = 3
HARMFUL_SHARE = 0.7
HARMFUL_PER_HELPFUL = 6


def find_mistakes(
    evidence: Evidence, conditions: Sequence[Condition], favoured: Mask
) -> list[Bullet]:
    """At most one for each memo, in the situation that explains its marks best."""
    suspects = list(_suspects(evidence, conditions))
    found: dict[int, tuple[float, Bullet]] = {}
    for memo, when, rows in suspects:
        chance = _chance(evidence, rows, favoured) if _is_repeated(evidence.score[rows]) else 1.0
        weighed = chance * np.exp(condition_cost(when))
        if chance * len(suspects) <= FALSE_ALARM and weighed < found.get(memo.id, (np.inf,))[0]:
            situations = [evidence.episodes[index].situation for index in evidence.episode[rows]]
            found[memo.id] = weighed, _mistake(memo, as_seen(when, situations))
    return [bullet for _, bullet in sorted(found.values(), key=lambda pair: pair[0])]


def _suspects(
    evidence: Evidence, conditions: Sequence[Condition]
) -> Iterator[tuple[MemoFeatures, Condition, Mask]]:
    for memo in {memo.id: memo for memo in evidence.memos}.values():
        own = (evidence.memo_id == memo.id) & (evidence.source != Source.RATING)
        seen = set()
        for when in conditions:
            rows = own & evidence.holding(when)[evidence.episode]
            if rows.sum() >= FEWEST_MARKS and rows.tobytes() not in seen:
                seen.add(rows.tobytes())
                yield memo, when, rows


def _is_repeated(scores: np.ndarray) -> bool:
    """Harmful in the earlier traces, and again in the later ones."""
    halves = np.array_split(scores < 0, 2)
    return bool(
        all(half.mean() >= HARMFUL_SHARE for half in halves)
        and (scores < 0).sum() >= HARMFUL_PER_HELPFUL * (scores > 0).sum()
    )


def _chance(evidence: Evidence, rows: Mask, favoured: Mask) -> float:
    """Of so many harmful marks, from someone who hands them out as freely as this person does."""
    harmful = evidence.score < 0
    others = ~rows & np.isin(evidence.source, evidence.source[rows])
    alike = others & (favoured == (favoured[rows].mean() > 0.5))
    beside = alike & np.isin(evidence.episode, evidence.episode[rows])
    groups = (alike, beside) if alike.any() else (others,)
    rate = max((harmful[group].sum() + 0.5) / (group.sum() + 5) for group in groups)
    shown, marked = int(rows.sum()), int(harmful[rows].sum())
    return sum(
        float(comb(shown, k)) * rate**k * (1 - rate) ** (shown - k)
        for k in range(marked, shown + 1)
    )


def _mistake(memo: MemoFeatures, when: Condition) -> Bullet:
    # The wording names only the sort of memo: quoting it would put it back into the prompt.
    sort = describe_sort(memo.kind, memo.fact_type)
    return Bullet(
        Action.CORRECT,
        when,
        Selector(ids=(memo.id,)),
        mistake=f"Bringing up one of their {sort} kept doing harm in this situation.",
        correction=f"Do not volunteer {sort} that are not listed here. Let them raise those first.",
        learned=True,
    )
