"""From the judge's verdicts to what is done. Pure: when unsure, it keeps both."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.evolution.judge import Judgement, Verdict

SAME = (Verdict.IDENTICAL, Verdict.SAME_TOPIC)


@dataclass(frozen=True)
class Match:
    """How one memo stands to the statement."""

    memo: int
    judgement: Judgement
    held_from: datetime
    similarity: float = 1.0
    held_until: datetime | None = None
    #: The first time that the memo was stated after the statement was.
    restated_at: datetime | None = None
    #: The statement's message already anchors it.
    anchored: bool = False
    #: It came from the same audience.
    same_audience: bool = True
    #: It is the same sort of thing, so merging would lose no kind or due time, and reveal nothing.
    same_sort: bool = True
    #: Its whole audience may see the statement.
    replaceable: bool = True
    #: The statement's whole audience may see it.
    can_replace: bool = True
    protected: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict


@dataclass(frozen=True)
class Plan:
    duplicate: Match | None = None
    twin: Match | None = None
    replaces: Sequence[Match] = ()
    replaced_by: Match | None = None
    flags: Sequence[Match] = ()
    closes: Sequence[Match] = ()


def plan_for(at: datetime, matches: Sequence[Match]) -> Plan:
    """`matches` come best first, and leave out memos that had ended by `at`."""
    if duplicate := _first([m for m in matches if m.anchored and m.verdict == Verdict.IDENTICAL]):
        return Plan(duplicate=duplicate)
    # What one message says never replaces or absorbs something else that it says.
    matches = [match for match in matches if not match.anchored]
    rivals = [match for match in matches if match.verdict == Verdict.CONTRADICTS]
    later = [rival for rival in rivals if rival.restated_at and rival.can_replace]
    successor = min(later, key=lambda rival: rival.restated_at or at, default=None)
    twin = _twin(matches, successor)
    earlier = [rival for rival in rivals if not rival.restated_at]
    replaces = [rival for rival in earlier if rival.replaceable and not rival.protected]
    doubts = [rival for rival in earlier if rival not in replaces]
    if not twin:
        doubts += [match for match in matches if _is_doubtful(match)][:1]
    return Plan(
        twin=twin,
        replaces=replaces,
        replaced_by=None if twin else successor,
        flags=[] if successor else [match for match in doubts if _can_flag(match)],
        closes=[match for match in matches if _is_completed(match)],
    )


def _twin(matches: Sequence[Match], successor: Match | None) -> Match | None:
    """The memo to reinforce. Not one that something else held in between: that is a new spell."""
    interrupted_at = successor.restated_at if successor else None
    twins = [
        match
        for match in matches
        if match.verdict in SAME
        and match.same_audience
        and match.same_sort
        and not (match.judgement.revised_text and (match.protected or not match.replaceable))
        and not (interrupted_at and interrupted_at < match.held_from)
    ]
    return _first(sorted(twins, key=lambda match: match.verdict != Verdict.IDENTICAL))


def _is_doubtful(match: Match) -> bool:
    would_reword_protected = bool(match.protected and match.judgement.revised_text)
    return match.verdict == Verdict.UNSURE or would_reword_protected


def _can_flag(match: Match) -> bool:
    """A flag lowers confidence, which a wider audience would notice."""
    return match.held_until is None and (match.replaceable or match.same_audience)


def _is_completed(match: Match) -> bool:
    return match.verdict == Verdict.COMPLETES and match.replaceable and not match.restated_at


def _first(matches: Sequence[Match]) -> Match | None:
    return matches[0] if matches else None
