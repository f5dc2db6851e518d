from argparse import ArgumentParser
from typing import Any

from core.management.backfill import add_workspace_option, backfill, chosen_workspaces
from core.management.base import MemotideCommand
from core.models import Workspace
from memory.ingest import uncaptured, uncompared
from memory.jobs import capture_messages, link_messages
from memory.models import Capture, LaterLink


class Command(MemotideCommand):
    help = (
        "Capture memos from the messages that have not been through capture, and link memos of "
        "earlier versions to the later words that may have changed them."
    )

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
            self._link(workspace)

    def _link(self, workspace: Workspace) -> None:
        links = LaterLink.objects.filter(memo__workspace=workspace)
        messages, before = uncompared().filter(workspace=workspace), links.count()
        if messages.exists():
            read = backfill(link_messages, workspace, messages, unit="message")
            made = links.count() - before
            self.stdout.write(f"{workspace.name}: compared {read} messages, made {made} links.")
