"""What is known about a person now: memos by subject, open loops and recent changes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from conversations.audiences import Readers
from conversations.models import Audience, Person
from memory.capture.words import TOPICS
from memory.loops.timing import as_of
from memory.models import Memo
from memory.models.memos import MemoQuerySet

Kind = Memo.Kind
MOST_READ, MOST_SHOWN, MOST_LOOPS, MOST_CHANGES = 1000, 100, 20, 10
RECENT = timedelta(days=30)
BY_KIND = {
    Kind.INSTRUCTION: "instructions",
    Kind.BOUNDARY: "instructions",
    Kind.GOAL: "goals",
    Kind.NEED: "needs",
    Kind.AGREEMENT: "agreements",
    Kind.EXPERIMENT: "agreements",
    Kind.EVENT: "events",
    Kind.GRATITUDE: "events",
}
BY_FACT_TYPE = {"hobby": "leisure", "routine": "routine", "family": "family"}
SUBJECTS = [*TOPICS, "routine", "other", *dict.fromkeys(BY_KIND.values())]


@dataclass(frozen=True)
class Subject:
    name: str
    memos: list[Memo]


@dataclass(frozen=True)
class RecentChange:
    at: datetime
    action: str
    """`superseded` or `closed`."""
    memo: Memo
    successor: Memo | None


@dataclass(frozen=True)
class Overview:
    person: Person
    readers: Readers
    at: datetime
    subjects: list[Subject]
    open_loops: list[Memo]
    recent_changes: list[RecentChange]
    dropped: int
    """Memos and open loops that there was no room for."""


def overview_of(*, person: Person, readers: Readers, at: datetime | None = None) -> Overview:
    """Of the memos whose subject is the person, those that the readers may see."""
    at = at or timezone.now()
    visible = Memo.objects.visible_to(readers).in_scope(readers.scope).select_related("person")
    theirs = visible.filter(person=person)
    current = theirs.with_status(Memo.Status.ACTIVE, at).exclude(state=Memo.State.DONE)
    known = current.exclude(kind=Kind.OPEN_LOOP)
    chosen = most_telling(known, MOST_SHOWN)
    loops = _open_loops(current, at)
    return Overview(
        person=person,
        readers=readers,
        at=at,
        subjects=_by_subject(chosen),
        open_loops=loops[:MOST_LOOPS],
        recent_changes=_recent_changes(theirs, visible, readers, at),
        dropped=known.count() - len(chosen) + len(loops[MOST_LOOPS:]),
    )


def most_telling(memos: MemoQuerySet, limit: int) -> list[Memo]:
    """The subjects take turns, so that fifty notes on work do not hide the one on family."""
    best = memos.order_by("-pinned", "-importance", "-strength", "-last_reinforced_at", "-pk")
    taken, turns = Counter[str](), {}
    for memo in best[:MOST_READ]:
        subject = subject_of(memo)
        turns[memo] = 0 if memo.pinned else taken[subject]
        taken[subject] += 1
    return sorted(turns, key=turns.__getitem__)[:limit]


def subject_of(memo: Memo) -> str:
    if memo.fact_type == Memo.FactType.HEALTH:
        return "health"
    broad = (topic for topic in memo.topics if topic in TOPICS)
    return BY_KIND.get(Kind(memo.kind)) or next(broad, BY_FACT_TYPE.get(memo.fact_type, "other"))


def _by_subject(memos: Iterable[Memo]) -> list[Subject]:
    groups: dict[str, list[Memo]] = {name: [] for name in SUBJECTS}
    for memo in memos:
        groups[subject_of(memo)].append(memo)
    return [Subject(name, group) for name, group in groups.items() if group]


def _open_loops(current: MemoQuerySet, at: datetime) -> list[Memo]:
    """Those due nearest to now come first, so a pile of old reminders hides nothing."""
    latest = current.filter(kind=Kind.OPEN_LOOP).order_by("-last_reinforced_at", "-pk")
    shown = (as_of(memo, at) for memo in latest[:MOST_READ])
    loops = [memo for memo in shown if memo.state == Memo.State.ACTIVE]
    return sorted(loops, key=lambda memo: abs(memo.due_at - at) if memo.due_at else RECENT)


def _recent_changes(
    theirs: MemoQuerySet, visible: MemoQuerySet, readers: Readers, at: datetime
) -> list[RecentChange]:
    lately = (at - RECENT, at)
    ended = theirs.filter(held_until__range=lately).order_by("-held_until")[:MOST_CHANGES]
    # When a shared memo was closed is part of its history, which stays with its sources' readers.
    history_seen = Q(source_audience__in=Audience.objects.visible_to(readers))
    closed = theirs.active().filter(history_seen, closed_at__range=lately).order_by("-closed_at")
    successors = visible.in_bulk([memo.superseded_by_id for memo in ended])
    changes = [
        RecentChange(memo.held_until, "superseded", memo, successors.get(memo.superseded_by_id))
        for memo in ended
        if memo.held_until
    ]
    changes += [
        RecentChange(memo.closed_at, "closed", memo, None)
        for memo in closed[:MOST_CHANGES]
        if memo.closed_at
    ]
    return sorted(changes, key=lambda change: change.at, reverse=True)[:MOST_CHANGES]
