from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction

from conversations.models import HealthReading, Person
from core.models import Workspace

MERGED_FIELDS = ("big_five", "preferences", "health_baseline")


def ensure_people(*, workspace: Workspace, ids: Iterable[str]) -> dict[str, Person]:
    """People are created on first mention."""
    wanted = set(ids)
    rows = workspace.people.filter(external_id__in=wanted)
    people = {person.external_id: person for person in rows}
    if missing := sorted(wanted - people.keys()):
        new = [Person(workspace=workspace, external_id=name) for name in missing]
        Person.objects.bulk_create(new, ignore_conflicts=True)
        people = {person.external_id: person for person in rows.all()}
    return people


@transaction.atomic
def update_person(*, workspace: Workspace, id: str, **changes: Any) -> Person:
    """Creates the person if needed. Objects are merged key by key, and None removes a key."""
    ensure_people(workspace=workspace, ids=[id])
    person = workspace.people.select_for_update(no_key=True).get(external_id=id)
    for field, value in changes.items():
        if field in MERGED_FIELDS:
            merged = getattr(person, field) | value
            value = {key: item for key, item in merged.items() if item is not None}
        setattr(person, field, value)
    person.save(update_fields=changes.keys())
    return person


def note_utc_offset(*, person: Person, at: datetime) -> None:
    minutes = (at.utcoffset() or timedelta()) // timedelta(minutes=1)
    if minutes != person.utc_offset:
        person.utc_offset = minutes
        # The caller holds its session's lock, so waiting for this one could deadlock an erasure.
        free = Person.objects.filter(pk=person.pk).select_for_update(no_key=True, skip_locked=True)
        Person.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
            utc_offset=minutes
        )


def record_health(
    *,
    person: Person,
    day: date,
    sleep_hours: float | None = None,
    steps: int | None = None,
    heart_rate: float | None = None,
) -> HealthReading:
    values = {"sleep_hours": sleep_hours, "steps": steps, "heart_rate": heart_rate}
    return HealthReading.objects.update_or_create(person=person, day=day, defaults=values)[0]
