from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from core.management.base import MemotideCommand
from core.services import ensure_workspace
from operations.keys.service import in_days, issue_key


class Command(MemotideCommand):
    help = "Create an API key, and its workspace if needed. The key is the last line printed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workspace")
        parser.add_argument("--name", default="default", help="a label for the key in the admin")
        parser.add_argument("--person", help="the key acts as this person alone")
        parser.add_argument("--read-only", action="store_true", help="the key changes nothing")
        parser.add_argument("--expires-in", type=float, metavar="DAYS")

    @transaction.atomic
    def handle(self, *args: Any, workspace: str, person: str | None, **options: Any) -> None:
        key = issue_key(
            workspace=ensure_workspace(name=workspace),
            name=options["name"],
            person=person,
            read_only=options["read_only"],
            expires_at=in_days(options["expires_in"]),
        )
        holder = f"{person} in {workspace}" if person else workspace
        self.stdout.write(f"A new key for {holder}. It cannot be shown again:")
        self.stdout.write(key)
