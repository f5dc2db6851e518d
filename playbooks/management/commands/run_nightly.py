from argparse import ArgumentParser
from typing import Any

from conversations.models import Person
from conversations.selectors import get_person
from core.errors import Invalid
from core.management.base import MemotideCommand
from core.models import Workspace
from core.services import get_workspace
from playbooks import services
from playbooks.wording import describe


class Command(MemotideCommand):
    help = "Run the night now: write mood snapshots, evolve playbooks and prune old traces."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--workspace", help="only this workspace")
        parser.add_argument("--person", help="only this person of the workspace")
        parser.add_argument("--dry-run", action="store_true", help="print, and change nothing")

    def handle(
        self, *args: Any, workspace: str | None, person: str | None, dry_run: bool, **options: Any
    ) -> None:
        if person and not workspace:
            raise Invalid("--person", "Name their --workspace too.")
        for row in [get_workspace(workspace)] if workspace else Workspace.objects.order_by("name"):
            people = [get_person(row, person)] if person else list(row.people.order_by("pk"))
            nights = [self._run(each, dry_run) for each in people]
            pruned = 0 if person else services.prune_traces(workspace=row, dry_run=dry_run)
            self.stdout.write(
                f"{row.name}: people {len(nights)}, "
                f"playbook changes {sum(len(night.changes) for night in nights)}, "
                f"mood snapshots {sum(len(night.mood_days) for night in nights)}, "
                f"traces pruned {pruned}"
            )
        if dry_run:
            self.stdout.write("This was a dry run: nothing was changed.")

    def _run(self, person: Person, dry_run: bool) -> services.Night:
        night = services.run_night(person=person, dry_run=dry_run)
        for change in night.changes:
            self.stdout.write(
                f"{person.external_id}: {change.operation}: {describe(change.bullet)}"
            )
        return night
