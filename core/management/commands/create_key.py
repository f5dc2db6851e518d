from argparse import ArgumentParser
from typing import Any

from core.management.base import MemotideCommand
from core.services import create_key, ensure_workspace


class Command(MemotideCommand):
    help = "Create an API key, and its workspace if needed. The key is the last line printed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workspace")
        parser.add_argument("--name", default="default", help="a label for the key in the admin")

    def handle(self, *args: Any, workspace: str, name: str, **options: Any) -> None:
        key = create_key(workspace=ensure_workspace(name=workspace), name=name)
        self.stdout.write(f"A new key for {workspace}. It cannot be shown again:")
        self.stdout.write(key)
