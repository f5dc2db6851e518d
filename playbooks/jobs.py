from datetime import timedelta

from conversations.models import Person
from core.jobs import Priority, Queue, job, periodic
from core.models import Workspace
from playbooks import services


@job(queue=Queue.MAINTENANCE)
def evolve(ids: list[int]) -> None:
    for person in Person.objects.filter(pk__in=ids).select_related("workspace"):
        services.write_moods(person=person)
        services.evolve_playbook(person=person)


@job(queue=Queue.MAINTENANCE)
def night(ids: list[int]) -> None:
    for person in Person.objects.filter(pk__in=ids).select_related("workspace"):
        if services.people_due(person.workspace).filter(pk=person.pk).exists():
            services.run_night(person=person)


@periodic(every=timedelta(minutes=10))
def start_nights() -> None:
    for workspace in Workspace.objects.all():
        due = services.people_due(workspace).values_list("pk", flat=True)
        night.enqueue(workspace.pk, due, priority=Priority.BULK)


@periodic(every=timedelta(hours=6))
def prune_traces() -> None:
    for workspace in Workspace.objects.all():
        services.prune_traces(workspace=workspace)
