"""A memo's strength from when it was first said to when it will be archived."""

import bisect
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils.formats import date_format

from memory.models import Memo
from memory.strength import Standing, falls_below, strength_of, support_of
from operations.admin.charts import ChartLine, LineChart, Mark, share

SAMPLES = 80
MOST_DOTS = 100
OUTLOOK = timedelta(days=90)
# Days of history would vanish beside years of projection, so each side has a scale of its own.
TODAY = 58


def archive_date(memo: Memo) -> datetime | None:
    if memo.status != Memo.Status.ACTIVE or not memo.can_be_archived:
        return None
    return falls_below(memo.standing, memo.workspace.policy.memos.archive_below)


def strength_chart(memo: Memo, said: Sequence[tuple[datetime, float]], now: datetime) -> LineChart:
    """`said` has each reinforcement's time and weight, oldest first."""
    standings = _standings(memo, said)
    start = standings[0].last_reinforced_at
    end = max(memo.held_until or now, standings[-1].last_reinforced_at)
    width = TODAY if memo.status == Memo.Status.ACTIVE else 100

    def past(time: datetime, label: str = "") -> Mark:
        x = share(time.timestamp(), start.timestamp(), end.timestamp()) * width / 100
        return Mark(round(x, 2), _height(_standing_at(standings, memo, time), time), label)

    marked = [each.last_reinforced_at for each in standings[:: 1 + len(standings) // MOST_DOTS]]
    just_before = [time - timedelta(seconds=1) for time in marked if time > start]
    history = [past(time) for time in sorted([*_spaced(start, end), *marked, *just_before])]
    lines = [ChartLine([*history, replace(history[-1], x=width)])]
    dots = [past(time, f"Said on {_day(time)}") for time in marked]
    ticks = [Mark(0, label=_day(start), tone="start")]
    if memo.status == Memo.Status.ACTIVE:
        archived = archive_date(memo)
        horizon = archived if archived and archived > end else end + OUTLOOK
        lines.append(ChartLine(_projection(memo, end, horizon), "projected"))
        ticks += [Mark(TODAY, label="today", tone="middle"), Mark(100, 0, _day(horizon), "end")]
        if horizon == archived:
            dots.append(replace(lines[-1].marks[-1], label="Will be archived", tone="limit"))
    else:
        ticks.append(Mark(100, label=_day(end), tone="end"))
    return LineChart("Strength over time", lines, dots, _levels(memo), ticks)


def _standings(memo: Memo, said: Sequence[tuple[datetime, float]]) -> list[Standing]:
    """Where it stood after each reinforcement, at today's confidence and rate."""
    standings: list[Standing] = []
    for time, weight in said:
        before = [(last.last_reinforced_at, last.support) for last in standings[-1:]]
        support = support_of([*before, (time, weight)], memo.decay_rate)
        standings.append(Standing(memo.confidence, memo.decay_rate, support, time, time))
    return standings or [memo.standing]


def _standing_at(standings: list[Standing], memo: Memo, time: datetime) -> Standing:
    if time >= memo.standing.idle_since:
        return memo.standing
    count = bisect.bisect_right(standings, time, key=lambda each: each.last_reinforced_at)
    return standings[max(count - 1, 0)]


def _projection(memo: Memo, start: datetime, end: datetime) -> list[Mark]:
    return [
        Mark(round(TODAY + (100 - TODAY) * step / SAMPLES, 2), _height(memo.standing, time))
        for step, time in enumerate(_spaced(start, end))
    ]


def _levels(memo: Memo) -> list[Mark]:
    levels = [Mark(y=0, label="1"), Mark(y=50, label="0.5"), Mark(y=100, label="0")]
    if memo.can_be_archived:
        limit = memo.workspace.policy.memos.archive_below
        levels.append(Mark(y=share(limit, 1, 0), label=f"{limit:g}", tone="limit"))
    return levels


def _spaced(start: datetime, end: datetime) -> list[datetime]:
    return [start + (end - start) / SAMPLES * step for step in range(SAMPLES)] + [end]


def _height(standing: Standing, time: datetime) -> float:
    return share(strength_of(standing, time).value, 1, 0)


def _day(time: datetime) -> str:
    return date_format(time, "j M Y")
