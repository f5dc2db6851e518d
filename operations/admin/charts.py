"""The geometry of charts, in percentages of the plot, so that they stretch and text does not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Mark:
    x: float = 0
    y: float = 0
    label: str = ""
    tone: str = ""


@dataclass(frozen=True)
class ChartLine:
    marks: Sequence[Mark]
    tone: str = ""

    @property
    def points(self) -> str:
        return " ".join(f"{mark.x},{mark.y}" for mark in self.marks)

    @property
    def area(self) -> str:
        return f"{self.marks[0].x},100 {self.points} {self.marks[-1].x},100"


@dataclass(frozen=True)
class LineChart:
    description: str
    lines: Sequence[ChartLine]
    dots: Sequence[Mark]
    levels: Sequence[Mark]
    ticks: Sequence[Mark]


@dataclass(frozen=True)
class Segment:
    label: str
    value: int
    start: float
    size: float
    tone: int

    @property
    def top(self) -> float:
        return round(100 - self.start - self.size, 2)


@dataclass(frozen=True)
class Column:
    label: str
    x: float
    width: float
    segments: Sequence[Segment]


@dataclass(frozen=True)
class ColumnChart:
    columns: Sequence[Column]
    highest: int
    ticks: Sequence[str]


def share(value: float, low: float, high: float) -> float:
    return round(100 * min(1, max(0, (value - low) / (high - low))), 2) if high != low else 0


def stack(parts: Mapping[str, int], whole: int) -> list[Segment]:
    segments, used = [], 0
    for tone, (label, value) in enumerate(parts.items()):
        segments.append(Segment(label, value, share(used, 0, whole), share(value, 0, whole), tone))
        used += value
    return segments


def columns(values: Mapping[str, Mapping[str, int]], ticks: Iterable[str]) -> ColumnChart:
    highest = max(sum(parts.values()) for parts in values.values())
    slot = 100 / len(values)
    placed = [
        Column(label, round(slot * (index + 0.15), 2), round(slot * 0.7, 2), stack(parts, highest))
        for index, (label, parts) in enumerate(values.items())
    ]
    return ColumnChart(placed, highest, list(ticks))
