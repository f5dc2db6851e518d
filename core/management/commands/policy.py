import json
from argparse import ArgumentParser
from typing import Any

from core.errors import Invalid
from core.management.base import MemotideCommand
from core.services import get_workspace, set_policy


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
        overrides = workspace.policy_overrides
        for change in changes:
            _apply(change, overrides)
        set_policy(workspace=workspace, overrides=overrides)
        self.stdout.write(workspace.policy.model_dump_json(indent=2))


def _apply(change: str, overrides: dict[str, Any]) -> None:
    path, equals, value = change.partition("=")
    section, _, name = path.partition(".")
    if not (equals and name):
        raise Invalid(change, "Write a change as SECTION.NAME=VALUE.")
    if not value:
        overrides.get(section, {}).pop(name, None)
        return
    try:
        overrides.setdefault(section, {})[name] = json.loads(value)
    except ValueError:
        raise Invalid(path, f"{value!r} is not JSON.") from None
