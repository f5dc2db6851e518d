import threading
from argparse import ArgumentParser
from typing import Any

from core.api.fields import is_id
from core.connections import release_connection
from core.errors import Invalid
from core.jobs import drain
from core.jobs.waiting import wait_for_jobs
from core.management.base import MemotideCommand
from core.models import ApiKey, Workspace
from core.services import ensure_workspace, get_workspace
from protocols.mcp.caller import Caller

DEFAULT_WORKSPACE = "default"
WORKING = threading.Lock()


class Command(MemotideCommand):
    help = "Serve one person's memory to an MCP client over stdio. It needs no running server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--person", required=True)
        parser.add_argument("--workspace", default=DEFAULT_WORKSPACE)
        parser.add_argument("--scope", help="the project, for calls that name none")

    def handle(self, *, person: str, workspace: str, scope: str | None, **options: Any) -> None:
        from protocols.mcp.server import serve_stdio

        for name, value in {"person": person, "scope": scope}.items():
            if value is not None and not is_id(value):
                raise Invalid(name, "An id has 1 to 255 characters, with no slash.")
        # Any other name has to exist, so that a typo does not start a second memory.
        is_default = workspace == DEFAULT_WORKSPACE
        row = ensure_workspace(name=workspace) if is_default else get_workspace(workspace)
        serve_stdio(Caller(ApiKey(workspace=row), person, scope=scope or "", wait=_work_and_wait))


def _work_and_wait(workspace: Workspace, *, priority: int) -> bool:
    """There may be no worker. The work has a thread, so that a backlog delays no answer."""
    threading.Thread(target=_work, daemon=True).start()
    return wait_for_jobs(workspace, priority=priority)


def _work() -> None:
    with WORKING:
        try:
            drain()
        finally:
            release_connection()
