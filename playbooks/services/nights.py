"""The nightly run: once for each person and local day."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from conversations.models import Person
from core.models import Workspace
from playbooks.learning.curate import Delta
from playbooks.models import StoredPlaybook
from playbooks.services.evolve_playbook import evolve_playbook
from playbooks.services.moods import write_moods


@dataclass(frozen=True)
class Night:
    mood_days: list[date]
    changes: list[Delta]


def run_night(*, person: Person, dry_run: bool = False) -> Night:
    """A dry run uses the local engine, so that it spends nothing either."""
    if dry_run:
        with transaction.atomic():
            night = Night(write_moods(person=person), evolve_playbook(person=person, local=True))
            transaction.set_rollback(True)
        return night
    night = Night(write_moods(person=person), evolve_playbook(person=person))
    StoredPlaybook.objects.filter(person=person).update(night_ran_at=timezone.now())
    return night


def people_due(workspace: Workspace) -> QuerySet[Person]:
    """Those whose latest night has begun since their last run. One run makes up for many."""
    now, hour = timezone.now(), workspace.policy.playbooks.night_hour
    due = Q(pk__in=[])
    for zone in workspace.people.values_list("time_zone", flat=True).distinct():
        due |= Q(time_zone=zone, ran_at__lt=latest_night(now, ZoneInfo(zone), hour))
    ran_at = Coalesce("playbook__night_ran_at", "created_at")
    return workspace.people.alias(ran_at=ran_at).filter(due)


def latest_night(now: datetime, zone: ZoneInfo, hour: int) -> datetime:
    # fold=0: on the day that the clocks go back, the hour that repeats starts only one night.
    tonight = now.astimezone(zone).replace(hour=hour, minute=0, second=0, microsecond=0, fold=0)
    return tonight if tonight.timestamp() <= now.timestamp() else tonight - timedelta(days=1)


def prune_traces(*, workspace: Workspace, dry_run: bool = False) -> int:
    """Feedback that no night has seen yet is kept, in case the service was down for long."""
    cutoff = timezone.now() - timedelta(days=workspace.policy.playbooks.trace_days)
    old = workspace.traces.filter(created_at__lt=cutoff)
    old = old.exclude(reviewed=False, rated_at__isnull=False, person__isnull=False)
    return old.count() if dry_run else old.delete()[0]
