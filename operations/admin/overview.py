"""The dashboard's figures. Each takes rows that are already limited to one's workspaces."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Floor, TruncDate
from django.utils import timezone
from django.utils.formats import date_format

from memory.models import Memo, MemoChange
from operations.admin.charts import ColumnChart, Segment, columns, stack
from operations.admin.memos.fading import about_to_fade
from operations.admin.memos.forecast import archive_date

DAYS = 14
BANDS = 10
DECISIONS = {
    MemoChange.Action.CREATED: "created",
    MemoChange.Action.REINFORCED: "reinforced",
    MemoChange.Action.SUPERSEDED: "superseded",
    MemoChange.Action.REVISED: "revised",
    MemoChange.Action.FLAGGED: "flagged",
}


@dataclass(frozen=True)
class KindRow:
    kind: Memo.Kind
    total: int
    bar: list[Segment]


@dataclass(frozen=True)
class Census:
    statuses: list[Segment]
    kinds: list[KindRow]
    strengths: ColumnChart


def census(memos: QuerySet[Memo]) -> Census:
    groups = memos.values_list("kind", "status", Floor(F("strength") * BANDS)).annotate(
        n=Count("*")
    )
    by_kind: dict[str, Counter[str]] = {}
    bands: Counter[int] = Counter()
    for kind, status, band, count in groups:
        by_kind.setdefault(kind, Counter(dict.fromkeys(Memo.Status.values, 0)))[status] += count
        if status == Memo.Status.ACTIVE:
            bands[min(int(band), BANDS - 1)] += count
    totals = {status: sum(n[status] for n in by_kind.values()) for status in Memo.Status.values}
    return Census(stack(totals, sum(totals.values())), _kind_rows(by_kind), _histogram(bands))


def decisions(changes: QuerySet[MemoChange], today: date) -> ColumnChart:
    days = [today - timedelta(days=back) for back in reversed(range(DAYS))]
    since = timezone.make_aware(datetime.combine(days[0], time()))
    recent = changes.filter(at__gte=since, action__in=DECISIONS, operator="")
    rows = recent.values_list(TruncDate("at"), "action").annotate(count=Count("*"))
    counts = {(day, action): count for day, action, count in rows}
    values = {
        date_format(day, "j M"): {
            label: counts.get((day, action), 0) for action, label in DECISIONS.items()
        }
        for day in days
    }
    return columns(values, [date_format(days[0], "j M"), "today"])


def fading(memos: QuerySet[Memo], now: datetime) -> list[tuple[Memo, datetime]]:
    first = about_to_fade(memos, now).prefetch_related("workspace", "person")[:5]
    dated = [(memo, max(day, now)) for memo in first if (day := archive_date(memo))]
    return sorted(dated, key=lambda pair: pair[1])


def _kind_rows(by_kind: dict[str, Counter[str]]) -> list[KindRow]:
    ranked = sorted(by_kind.items(), key=lambda item: (-item[1].total(), item[0]))
    return [
        KindRow(Memo.Kind(kind), counts.total(), stack(counts, ranked[0][1].total()))
        for kind, counts in ranked
    ]


def _histogram(bands: Counter[int]) -> ColumnChart:
    values = {
        f"{band / BANDS:.1f} to {(band + 1) / BANDS:.1f}": {"memos": bands[band]}
        for band in range(BANDS)
    }
    return columns(values, ["0", "0.5", "1"])
