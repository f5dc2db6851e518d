from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from django.db import transaction

from core.errors import Invalid
from core.models import Workspace
from core.services import ensure_workspace
from operations.importing import formats
from operations.importing.checking import Checker
from operations.importing.entries import ImportedMessage, Profile, Remembered
from operations.importing.intake import Intake
from operations.importing.loading import Loader, undone
from operations.importing.memories import load_memories
from operations.importing.options import Options
from operations.importing.reading.archives import ArchiveMember, opened
from operations.importing.reading.text import Text
from operations.importing.reading.times import TimeReader
from operations.importing.report import Report
from operations.importing.restoring import is_export, restore_export
from operations.importing.stage import Stage


def import_history(*, workspace: str, path: Path, options: Options, report: Report) -> None:
    """Safe to stop at any point and to run again: what is already stored is passed over.

    A new workspace is created only once there is something to put in it.
    """
    found = Workspace.objects.filter(name=workspace).first()
    with closing(Stage()) as stage:
        with opened(path, options.max_unpacked_mb, report.note) as everything:
            parts = formats.relevant(everything)
            if len(parts) == 1 and is_export(text := Text.of(parts[0], options.encoding)):
                _restore(workspace, text, options, report)
                return
            profiles = _read(found or Workspace(name=workspace), parts, stage, options, report)
            if not (stage.messages or stage.memories or report.known or report.skipped):
                why = "".join(f" {note}" for note in report.notes)
                raise Invalid(None, f"{path} is empty: it holds no messages or memories.{why}")
        if stage.messages or stage.memories:
            with undone() if options.dry_run and not found else nullcontext():
                _load(_workspace(workspace, report), stage, profiles, options, report)


def _workspace(name: str, report: Report) -> Workspace:
    if not Workspace.objects.filter(name=name).exists():
        report.note(f"The workspace {name!r} is new. `create_key` gives it a key.")
    return ensure_workspace(name=name)


def _restore(workspace: str, text: Text, options: Options, report: Report) -> None:
    if options.person:
        report.note("--person was not used: an export names its own people.")
    with undone() if options.dry_run else transaction.atomic():
        restore_export(workspace=_workspace(workspace, report), text=text, report=report)


def _load(
    workspace: Workspace,
    stage: Stage,
    profiles: dict[str, Profile],
    options: Options,
    report: Report,
) -> None:
    step = "Trying" if options.dry_run else "Storing"
    with report.bar(step, stage.messages + stage.memories, " rows") as bar:
        Loader(workspace, stage, options, report, bar, profiles).load()
        load_memories(workspace, stage, report, bar, dry_run=options.dry_run)


def _read(
    workspace: Workspace, parts: list[ArchiveMember], stage: Stage, options: Options, report: Report
) -> dict[str, Profile]:
    def times() -> Iterator[tuple[str, Any]]:
        for entry in formats.entries(parts, options):
            if isinstance(entry, ImportedMessage | Remembered):
                yield entry.place, entry.fields["at"]

    checker = Checker(workspace, TimeReader(options.date_order, options.time_zone, times))
    intake = Intake(workspace, checker, stage, report)
    with report.bar("Reading", sum(part.size for part in parts), "B") as bar:
        for entry in formats.entries(parts, options, lambda n: bar.update(max(0, n - bar.n))):
            intake.take(entry)
    intake.finish()
    return {profile.person: profile for profile in intake.profiles}
