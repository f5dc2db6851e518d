"""Reads of playbooks and traces."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db.models import BigIntegerField, F, Func, Max, Q, QuerySet, TextField, Window
from django.db.models.functions import Cast, Lower, RowNumber
from django.db.models.lookups import LessThanOrEqual

from conversations.audiences import Readers
from conversations.models import Person
from core.errors import NotFound
from core.models import Workspace
from memory.models import Memo
from playbooks.bullets import Bullet, Exploration, MemoFeatures, Playbook, Selector
from playbooks.effects import Effects
from playbooks.models import PlaybookVersion, StoredPlaybook, Trace
from playbooks.topics import spellings

PROBED_TURNS = 30
MEMOS_PER_STRATEGY = 30
PROBES_PER_SORT = 3


def active_playbook(person: Person) -> Playbook:
    stored = StoredPlaybook.objects.filter(person=person).defer("cited_memos").first()
    if stored is None:
        return Playbook()
    return Playbook(stored.version, stored.bullets, _exploration(stored, person))


def features_of(memo: Memo, at: datetime) -> MemoFeatures:
    return MemoFeatures(
        id=memo.pk,
        kind=memo.kind,
        fact_type=memo.fact_type,
        topics=tuple(topic.lower() for topic in memo.topics),
        age_days=max(0.0, (at - memo.last_reinforced_at) / timedelta(days=1)),
    )


def wanted_memos(eligible: QuerySet[Memo], effects: Effects, at: datetime) -> list[Memo]:
    """Of the eligible memos, those that strategies and probes ask for."""
    eligible = eligible.exclude(kind=Memo.Kind.OPEN_LOOP, state=Memo.State.DONE)
    parts = [
        _selected(eligible, selector, at).order_by("-strength", "-pk")[:MEMOS_PER_STRATEGY]
        for selector in effects.wanted
    ]
    if probes := effects.probes:
        shuffled = Func(
            F("pk"), probes.seed, function="hashint8extended", output_field=BigIntegerField()
        )
        place = Window(RowNumber(), partition_by=["kind", "fact_type"], order_by=shuffled)
        parts.append(eligible.filter(LessThanOrEqual(place, PROBES_PER_SORT)))
        parts += [
            _selected(eligible, hunch, at).order_by(shuffled)[:PROBES_PER_SORT]
            for hunch in probes.hunches
        ]
    if not parts:
        return []
    wanted = Q(*(Q(pk__in=part.values("pk")) for part in parts), _connector=Q.OR)
    return list(eligible.filter(wanted).order_by("pk"))


def count_selected(person: Person, selector: Selector, at: datetime) -> int:
    """How many of the active memos that the person may see it acts on."""
    visible = Memo.objects.visible_to(Readers.of(person.workspace, [person]))
    return _selected(visible.active(), selector, at).count()


def get_trace(workspace: Workspace, external_id: str, person: Person | None = None) -> Trace:
    traces = person.traces if person else workspace.traces
    if trace := traces.filter(external_id=external_id).first():
        return trace
    raise NotFound("context", f"There is no context {external_id!r}, or its trace was pruned.")


def version_before(person: Person, number: int) -> int:
    earlier = PlaybookVersion.objects.filter(playbook__person=person, number__lt=number)
    return earlier.aggregate(last=Max("number", default=0))["last"]


def get_version(person: Person, number: int) -> PlaybookVersion:
    versions = PlaybookVersion.objects.filter(playbook__person=person)
    if version := versions.filter(number=number).first():
        return version
    raise NotFound("version", f"This playbook has no version {number}.")


def bullets_at(person: Person, number: int) -> tuple[Bullet, ...]:
    """Version 0 is the empty playbook that everyone starts with."""
    return get_version(person, number).bullets if number else ()


def memo_names(bullets: Iterable[Bullet]) -> dict[int, str]:
    """The ids by which clients know the memos that these bullets name."""
    ids = [id_ for bullet in bullets if bullet.memos for id_ in bullet.memos.ids]
    return dict(Memo.objects.filter(pk__in=ids).values_list("pk", "external_id"))


def _exploration(stored: StoredPlaybook, person: Person) -> Exploration | None:
    """Probes are wasted on someone who has stopped marking memos."""
    if stored.probing_after is None or not person.workspace.policy.playbooks.probes:
        return None
    if person.traces.filter(pk__gt=stored.probing_after)[:PROBED_TURNS].count() == PROBED_TURNS:
        return None
    return Exploration(stored.probing_after, stored.hunches, tuple(map(tuple, stored.settled)))


def _selected(memos: QuerySet[Memo], selector: Selector, at: datetime) -> QuerySet[Memo]:
    """`Selector.matches` in SQL."""
    days = selector.max_age_days
    fields = {
        "kind__in": selector.kinds,
        "fact_type__in": selector.fact_types,
        "lowered_topics__overlap": sorted(spellings(selector.topics)),
        "last_reinforced_at__gte": None if days is None else at - timedelta(days=days),
        "pk__in": selector.ids,
    }
    lowered = Cast(Lower(Cast("topics", TextField())), ArrayField(TextField()))
    return memos.alias(lowered_topics=lowered).filter(
        **{lookup: value for lookup, value in fields.items() if value}
    )
