from argparse import ArgumentParser
from typing import Any

from conversations.jobs import summarise_sessions, theme_quiet_sessions
from core import llm
from core.management.backfill import add_workspace_option, backfill, chosen_workspaces
from core.management.base import MemotideCommand


class Command(MemotideCommand):
    help = "Bring every session's summaries and themes up to date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        for workspace in chosen_workspaces(options["workspace"]):
            sessions = workspace.sessions.all()
            count = backfill(summarise_sessions, workspace, sessions, unit="session")
            if llm.enabled():
                backfill(theme_quiet_sessions, workspace, sessions, unit="session")
            summaries = workspace.summaries.count()
            self.stdout.write(f"{workspace.name}: {count} sessions, {summaries} summaries.")
