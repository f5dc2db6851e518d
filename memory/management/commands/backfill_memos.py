from argparse import ArgumentParser
from typing import Any

from core.management.backfill import add_workspace_option, backfill, chosen_workspaces
from core.management.base import MemotideCommand
from memory.ingest import uncaptured
from memory.jobs import capture_messages
from memory.models import Capture


class Command(MemotideCommand):
    help = "Capture memos from the messages that have not been through capture."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workspace_option(parser)
        parser.add_argument(
            "--again",
            action="store_true",
            help="also reread messages that yielded no memo, as after turning the LLM on",
        )

    def handle(self, *args: Any, again: bool, **options: Any) -> None:
        for workspace in chosen_workspaces(options["workspace"]):
            if again:
                Capture.objects.filter(
                    message__workspace=workspace, message__reinforcements=None
                ).delete()
            messages, before = uncaptured().filter(workspace=workspace), workspace.memos.count()
            read = backfill(capture_messages, workspace, messages, unit="message")
            made = workspace.memos.count() - before
            self.stdout.write(f"{workspace.name}: read {read} messages, made {made} memos.")
