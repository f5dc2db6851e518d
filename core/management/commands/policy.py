import json
from argparse import ArgumentParser
from typing import Any

from core.errors import Invalid
from core.management.base import MemotideCommand
from core.services import change_policy, get_workspace


class Command(MemotideCommand):
    help = "Print a workspace's policy, after applying any overrides given."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workspace")
        parser.add_argument(
            "changes",
            nargs="*",
            metavar="SECTION.NAME=VALUE",
            help="VALUE is JSON; leave it empty to return to the default",
        )

    def handle(self, *args: Any, changes: list[str], **options: Any) -> None:
        workspace = get_workspace(options["workspace"])
        if changes:
            change_policy(workspace=workspace, changes=dict(map(_read, changes)))
        self.stdout.write(workspace.policy.model_dump_json(indent=2))


def _read(change: str) -> tuple[str, Any]:
    path, equals, value = change.partition("=")
    if not (equals and path.partition(".")[2]):
        raise Invalid(change, "Write a change as SECTION.NAME=VALUE.")
    try:
        return path, json.loads(value) if value else None
    except ValueError:
        raise Invalid(path, f"{value!r} is not JSON.") from None
