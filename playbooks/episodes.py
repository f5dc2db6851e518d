"""Turns a person's traces into the episodes that the cycle learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import Q

from conversations.audiences import Readers
from conversations.models import Person
from memory.models import Memo
from playbooks.effects import PlacementReason
from playbooks.learning.evidence import Episode, Rated, Source
from playbooks.models import Trace
from playbooks.selectors import features_of

WINDOW = 240
HAS_FEEDBACK = Q(rated_at__isnull=False) | Q(corrected=True) | ~Q(used=[])


def latest_traces(person: Person, after: int) -> list[Trace]:
    """Oldest first. Mere use of a memo is too weak a sign to set against a person's own marks."""
    traces = (
        person.traces.filter(HAS_FEEDBACK, pk__gt=after, outdated=False)
        .defer("details")
        .order_by("-pk")
    )
    stated = list(traces.filter(Q(rated_at__isnull=False) | Q(corrected=True))[:WINDOW])
    has_marks = any(trace.helpful or trace.harmful for trace in stated)
    return (stated if has_marks else list(traces[:WINDOW]))[::-1]


def episodes_of(person: Person, traces: Sequence[Trace]) -> list[Episode]:
    """Memos are looked up afresh, so a deleted or unshared one teaches nothing."""
    ids = {candidate["memo"] for trace in traces for candidate in trace.shown}
    visible = Memo.objects.visible_to(Readers.of(person.workspace, [person]))
    memos = visible.only("kind", "fact_type", "topics", "last_reinforced_at").in_bulk(ids)
    depth = _reading_depth(traces)
    return [_episode(trace, memos, depth) for trace in traces]


def _reading_depth(traces: Sequence[Trace]) -> float:
    """The last rank at which they ever marked a memo. Silence further down says nothing."""
    ranks = [
        _rank(candidate)
        for trace in traces
        for candidate in trace.shown
        if candidate["memo"] in (*trace.helpful, *trace.harmful)
    ]
    return max(ranks, default=float("inf"))


def _episode(trace: Trace, memos: Mapping[int, Memo], depth: float) -> Episode:
    source, scores, otherwise = _scores(trace)
    rated = [
        Rated(
            replace(features_of(memo, trace.at), age_days=candidate["age_days"]),
            scores.get(memo.pk, otherwise),
            probe=candidate["reason"] == PlacementReason.PROBE,
        )
        for candidate in trace.shown
        if (memo := memos.get(candidate["memo"]))
        and (source != Source.MARKS or _rank(candidate) <= depth)
    ]
    rating = -1 if trace.rating is None and trace.corrected else trace.rating or 0
    applied = tuple(trace.applied)
    return Episode(trace.situation, tuple(rated), source, rating, applied, trace.counted)


def _scores(trace: Trace) -> tuple[Source, dict[int, int], int]:
    """The strongest feedback there is: its source, some memos' scores, and the others' score."""
    if not trace.rated_at:
        return Source.REPLY, dict.fromkeys(trace.used, -1 if trace.corrected else 1), 0
    marks = dict.fromkeys(trace.helpful, 1) | dict.fromkeys(trace.harmful, -1)
    if marks or trace.rating is None:
        return Source.MARKS, marks, 0
    return Source.RATING, {}, trace.rating


def _rank(candidate: Mapping[str, int | None]) -> float:
    return float("inf") if candidate["rank"] is None else candidate["rank"]
