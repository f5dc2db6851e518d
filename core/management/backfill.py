"""Backfills queue ordinary jobs and help to run them, so a stopped one resumes by itself."""

import time
from argparse import ArgumentParser
from itertools import islice

from django.db.models import QuerySet
from tqdm import tqdm

from core.errors import Unavailable
from core.jobs import Priority, drain
from core.jobs.kinds import JobKind
from core.models import Job, Workspace
from core.services import get_workspace

PATIENCE_SECONDS = 30


def add_workspace_option(parser: ArgumentParser) -> None:
    parser.add_argument("--workspace", help="only this workspace")


def chosen_workspaces(name: str | None) -> list[Workspace]:
    return [get_workspace(name)] if name else list(Workspace.objects.order_by("pk"))


def backfill(kind: JobKind, workspace: Workspace, rows: QuerySet, *, unit: str) -> int:
    """Run this kind of job on every row, showing progress. Returns how many there were."""
    ids, total = rows.order_by("pk").values_list("pk", flat=True).iterator(), 0
    while batch := list(islice(ids, 1000)):
        kind.enqueue(workspace.pk, batch, priority=Priority.BULK)
        total += len(batch)
    owed = Job.objects.filter(workspace=workspace, kind=kind.name).pending()
    last_progress = time.monotonic()
    with tqdm(total=total, desc=workspace.name, unit=unit, disable=None) as bar:
        while left := owed.count():
            if total - left > bar.n:
                bar.update(total - left - bar.n)
                last_progress = time.monotonic()
            elif time.monotonic() - last_progress > PATIENCE_SECONDS:
                _stop_if_stalled(owed)
            if not drain(seconds=1):
                time.sleep(0.1)
        bar.update(total - bar.n)
    return total


def _stop_if_stalled(owed: QuerySet[Job]) -> None:
    if stalled := owed.exclude(error="").first():
        raise Unavailable(f"{stalled.error} The rest stays queued for the worker.")
