"""Which rows go into an export, and which of their fields are held back."""

from dataclasses import dataclass, field

from django.db.models import F, Func, Q, QuerySet

from conversations.audiences import Readers
from conversations.models import Audience, Message, Person, Session
from core.models import Workspace
from memory.models import Memo
from operations.exporting.tables import TABLES

# Whoever has left a session keeps its earlier messages, and no view of what it has become.
SESSION_TODAY = ("people", "scope", "stage", "last_mode", "last_emotion", "metadata", "fingerprint")
MEMO_SOURCES = ("source_audience", "attribute_keys", "closed_by")


@dataclass(frozen=True)
class Selection:
    """Rows outside `whole` are cut down: they lose the fields in `hidden`."""

    rows: QuerySet
    whole: Q = field(default_factory=Q)
    hidden: tuple[str, ...] = ()


def everything_in(workspace: Workspace) -> dict[str, Selection]:
    return {
        table.name: Selection(table.model._default_manager.filter(**{table.owner: workspace}))
        for table in TABLES
    }


def seen_by(person: Person) -> dict[str, Selection]:
    """What they may see, less what others put before the whole workspace."""
    readers = Readers.of(person.workspace, [person])
    seen = Audience.objects.visible_to(readers)
    theirs = Q(person=person) | Q(audience__people__isnull=False)
    messages = Message.objects.visible_to(readers).filter(theirs)
    memos = Memo.objects.visible_to(readers).filter(theirs)
    sourced = memos.filter(source_audience__in=seen)
    sessions = Q(pk__in=person.sessions.all()) | Q(pk__in=messages.values("session"))
    company = seen.annotate(member=Func(F("people"), function="unnest")).values("member")
    conditions: dict[str, Q] = {
        "people": Q(pk=person.pk) | Q(pk__in=company),
        "health": Q(person=person),
        "moods": Q(person=person),
        "sessions": sessions,
        "messages": Q(pk__in=messages),
        "memos": Q(pk__in=memos),
        "reinforcements": Q(memo__in=sourced) & (Q(message=None) | Q(message__in=messages)),
        "history": Q(memo__in=sourced) & (Q(other=None) | Q(other__source_audience__in=seen)),
        "conflicts": Q(older__in=sourced, newer__in=sourced),
        "later_links": Q(memo__in=memos, message__in=messages),
        "subscriptions": Q(memo__in=sourced, thread__in=Session.objects.filter(sessions)),
        "playbooks": Q(person=person),
        "playbook_versions": Q(playbook__person=person),
        "receipts": Q(memo__in=sourced),
        "tombstones": Q(pk=None),
    }
    profile = next(table.fields for table in TABLES if table.model is Person)
    cut: dict[str, tuple[Q, tuple[str, ...]]] = {
        "people": (Q(pk=person.pk), tuple(set(profile) - {"external_id", "display_name"})),
        "sessions": (Q(pk__in=Session.objects.open_to(readers).values("pk")), SESSION_TODAY),
        "messages": (Q(person=person), ("fingerprint", "recapture")),
        "memos": (Q(source_audience__in=seen), MEMO_SOURCES),
    }
    return {
        name: Selection(selection.rows.filter(conditions[name]), *cut.get(name, ()))
        for name, selection in everything_in(person.workspace).items()
    }
