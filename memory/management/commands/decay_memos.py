from argparse import ArgumentParser
from collections import Counter
from typing import Any

from core.management.backfill import add_workspace_option, chosen_workspaces
from core.management.base import MemotideCommand
from memory.decay import decay_workspace
from memory.loops.passing import end_all_over


class Command(MemotideCommand):
    help = (
        "Store every memo's current strength, archive the faded and expired, and close "
        "appointments that have passed. The worker does this too."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workspace_option(parser)
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        counts = Counter[str]()
        for workspace in chosen_workspaces(options["workspace"]):
            if not dry_run:
                end_all_over(workspace=workspace)
            counts += decay_workspace(workspace=workspace, dry_run=dry_run)
        update, archive = ("would update", "would archive") if dry_run else ("updated", "archived")
        self.stdout.write(
            f"Checked {counts['checked']} memos: {update} {counts['changed']}, "
            f"{archive} {counts['archived']}."
        )
