from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Least, Left, TruncDate
from django.utils import timezone

from conversations.models import Message, Person
from playbooks.models import StoredPlaybook
from playbooks.mood import feeling_of, mood_of
from playbooks.services.storing import lock_playbook


@transaction.atomic
def write_moods(*, person: Person) -> list[date]:
    """Brings up to date the snapshot of each local day that has new messages, however old."""
    stored = lock_playbook(person)
    last = person.messages.aggregate(last=Max("pk", default=0))["last"]
    # The last two days are always redone: a message may commit after one with a higher key.
    new = Q(pk__gt=stored.moods_after) | Q(at__gte=timezone.now() - timedelta(days=2))
    days = _rewrite(person, _days(_spoken(person).filter(new)))
    stored.moods_after = last
    stored.save(update_fields=["moods_after"])
    return days


def forget_moods(*, message_ids: Sequence[int]) -> None:
    """Takes these messages out of their snapshots. The next night reads any that were edited."""
    leaving = Message.objects.filter(pk__in=message_ids, role=Message.Role.USER)
    for person in Person.objects.filter(pk__in=leaving.values("person"), playbook__isnull=False):
        StoredPlaybook.objects.filter(person=person).update(
            moods_after=Least("moods_after", min(message_ids) - 1)
        )
        days = _days(_spoken(person).filter(pk__in=message_ids))
        written = person.moods.filter(day__in=days).values_list("day", flat=True)
        _rewrite(person, list(written), without=message_ids)


def _rewrite(person: Person, days: Collection[date], without: Sequence[int] = ()) -> list[date]:
    messages = _spoken(person).filter(day__in=days).exclude(pk__in=without).order_by("at", "pk")
    feelings = defaultdict(list)
    for day, emotion, text in messages.values_list("day", "emotion", Left("text", 2000)).iterator():
        if feeling := feeling_of(emotion, text):
            feelings[day].append(feeling)
    person.moods.filter(day__in=set(days) - feelings.keys()).delete()
    changed = []
    for day, felt in feelings.items():
        mean, note = mood_of(felt)
        if not person.moods.filter(day=day, mean=mean, note=note).exists():
            person.moods.update_or_create(day=day, defaults={"mean": mean, "note": note})
            changed.append(day)
    return changed


def _spoken(person: Person) -> QuerySet:
    messages = person.messages.filter(role=Message.Role.USER)
    return messages.annotate(day=TruncDate("at", tzinfo=person.zone))


def _days(messages: QuerySet) -> set[date]:
    return set(messages.values_list("day", flat=True).distinct())
