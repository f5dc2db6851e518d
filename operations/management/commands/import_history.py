import codecs
import sys
from argparse import ArgumentTypeError
from dataclasses import fields
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management.base import CommandError, CommandParser

from conversations.api.person_serializers import time_zones
from core.management.base import MemotideCommand
from operations.importing import Options, Report, import_history
from operations.importing.options import MAX_UNPACKED_MB


class Command(MemotideCommand):
    help = (
        "Import JSON Lines, a JSON array, CSV, a ChatGPT, Claude or Slack export, mem0 memories "
        "or Memotide's own export. Run it again to resume; a second run adds nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="A file, a zip or gzip archive, or a folder.")
        add("--workspace", required=True, help="It is created if needed.")
        add("--person", help="Whose are the rows that name nobody.")
        add(
            "--kind",
            choices=["chat", "channel", "partner"],
            help="The kind of new sessions that have several people, where the file does not say.",
        )
        add("--dry-run", action="store_true", help="Report what would happen, and store nothing.")
        add("--encoding", type=_encoding, help="Such as cp1251, for a file that is not Unicode.")
        add("--date-order", choices=["dmy", "mdy"], help="For dates such as 01/02/2026.")
        add("--time-zone", type=_zone, help="For times that have no zone. The default is UTC.")
        add(
            "--max-unpacked-mb",
            type=int,
            default=MAX_UNPACKED_MB,
            help="Refuse an archive that unpacks to more. The default is %(default)s.",
        )

    def handle(self, *, file: Path, workspace: str, verbosity: int, **given: Any) -> None:
        options = Options(**{field.name: given[field.name] for field in fields(Options)})
        report = Report(given.get("stderr") or sys.stderr, progress=verbosity > 0)
        try:
            import_history(workspace=workspace, path=file, options=options, report=report)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run the same command again to resume.") from None
        self._summarise(report, options)

    def _summarise(self, report: Report, options: Options) -> None:
        for note in report.notes:
            self.stdout.write(f"Note: {note}")
        added = [f"{n:,} {name}{'s' * (n != 1)}" for name, n in report.added.items() if n]
        self.stdout.write(
            f"{'Would add' if options.dry_run else 'Added'} {', '.join(added) or 'nothing'}. "
            f"Already imported: {report.known:,}. Skipped: {report.skipped:,}."
        )
        if report.skipped and not (report.added["message"] or report.added["memo"] or report.known):
            raise CommandError("No row could be imported.")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a known encoding") from None
    return codecs.lookup(name).name


def _zone(name: str) -> ZoneInfo:
    if name not in time_zones():
        raise ArgumentTypeError("expected an IANA name, such as Europe/Kyiv")
    return ZoneInfo(name)
