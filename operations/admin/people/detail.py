from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.formats import date_format

from conversations.models import MoodSnapshot, Person
from memory.loops.timing import as_of
from memory.models import Memo
from operations.admin.access import may_read_private
from operations.admin.charts import ChartLine, LineChart, Mark, share
from operations.admin.pages import show
from operations.admin.people.forms import SWITCHES
from operations.admin.review.queue import waiting
from operations.admin.sessions import sessions_of, with_activity
from playbooks.models import StoredPlaybook

MOOD_DAYS = 60
SHOWN = 12
LOOPS_SHOWN = 50
FINISHED_SHOWN = 5


def detail(request: HttpRequest, person: Person) -> HttpResponse:
    now = timezone.now()
    memos = Memo.objects.with_status(Memo.Status.ACTIVE, now).filter(person=person)
    closable = memos.filter(state=Memo.State.ACTIVE, kind=Memo.Kind.OPEN_LOOP)
    loops = [as_of(memo, now) for memo in closable.select_related("person")]
    loops = [memo for memo in loops if memo.state == Memo.State.ACTIVE]
    loops.sort(key=lambda memo: (not memo.due_at, memo.due_at or now, memo.pk))
    known = memos.exclude(kind=Memo.Kind.OPEN_LOOP).exclude(state=Memo.State.DONE)
    finished = memos.filter(Q(state=Memo.State.DONE) | Q(pk__in=closable))
    finished = finished.exclude(pk__in=[memo.pk for memo in loops])
    conflicts, links = waiting(request, person.workspace_id)
    theirs = Q(older__person=person) | Q(newer__person=person)
    private = may_read_private(request)
    moods = list(person.moods.order_by("-day")[:MOOD_DAYS])[::-1]
    return show(
        request,
        "people/detail",
        person.name,
        Person,
        person=person,
        memo_count=memos.count(),
        memos=known.order_by("-pinned", "-strength")[:SHOWN],
        loops=loops[:LOOPS_SHOWN],
        loop_count=len(loops),
        finished=finished.order_by(F("closed_at").desc(nulls_first=True))[:FINISHED_SHOWN],
        conflicts=conflicts.filter(theirs).select_related("older", "newer")[:SHOWN],
        links=links.filter(memo__person=person).select_related("memo")[:SHOWN],
        mood=_mood_chart(moods, notes=private) if moods else None,
        health=person.health_readings.order_by("day").last() if private else None,
        sessions=with_activity(sessions_of(person.pk)).order_by("-pk")[:SHOWN],
        loose_messages=person.messages.filter(session=None).count(),
        playbook=StoredPlaybook.objects.filter(person=person).first(),
        profile=_profile(person, health=private),
        switches=[(label, getattr(person, name)) for name, label in SWITCHES.items()],
    )


def _profile(person: Person, *, health: bool) -> list[tuple[str, Any]]:
    baseline = person.health_baseline if health else {}
    facts = {
        "time zone": person.time_zone,
        "age": person.age_range,
        "lives alone": {True: "yes", False: "no", None: ""}[person.lives_alone],
        "trust": person.trust_level,
        **person.preferences,
        **person.big_five,
        **{f"usual {name}": value for name, value in baseline.items()},
        "last good moment": person.last_positive_moment,
    }
    return [
        (name.replace("_", " "), "; ".join(value) if isinstance(value, list) else value)
        for name, value in facts.items()
        if value
    ]


def _mood_chart(moods: Sequence[MoodSnapshot], *, notes: bool) -> LineChart:
    first, last = moods[0].day, moods[-1].day
    dots = [
        Mark(
            share(mood.day.toordinal(), first.toordinal(), last.toordinal()),
            share(mood.mean, 1, -1),
            f"{date_format(mood.day, 'j M')}: {mood.mean:+.2f} {mood.note if notes else ''}",
        )
        for mood in moods
    ]
    levels = [Mark(y=0, label="+1"), Mark(y=50, label="0"), Mark(y=100, label="−1")]
    ticks = [Mark(0, 0, date_format(first, "j M"), "start")]
    if last != first:
        ticks.append(Mark(100, 0, date_format(last, "j M"), "end"))
    return LineChart("Mood by day", [ChartLine(dots, "bare")], dots, levels, ticks)
