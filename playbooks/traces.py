from dataclasses import dataclass

from playbooks.bullets import MemoFeatures


@dataclass(frozen=True)
class TracedCandidate:
    """A memo that one context considered. `rank` is its place in `memos`, from 0."""

    memo_id: int
    features: MemoFeatures
    base_score: float
    shown: bool
    rank: int | None = None
    reason: str = ""
