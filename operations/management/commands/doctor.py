from itertools import chain
from typing import Any

from django.core.management.base import CommandError, CommandParser

from core.management.base import MemotideCommand
from core.services import get_workspace
from operations.doctor.llm_steps import try_llm
from operations.doctor.services import try_services


class Command(MemotideCommand):
    help = "Try the database, the broker, the embedder and each LLM step, and say what to mend."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--workspace", help="Try the LLM under this workspace's policy.")

    def handle(self, *, workspace: str | None, **options: Any) -> None:
        overrides = get_workspace(workspace).policy_overrides if workspace else {}
        problems = 0
        for finding in chain(try_services(), try_llm(overrides)):
            mark = self.style.ERROR("FAIL") if finding.remedy else self.style.SUCCESS("ok  ")
            self.stdout.write(f"{mark} {finding.subject}: {finding.text}")
            if finding.remedy:
                self.stdout.write(f"     {finding.remedy}")
                problems += 1
            self.stdout.flush()
        if problems:
            raise CommandError(f"{problems} of the checks failed.")
