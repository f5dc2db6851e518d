import gzip
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError, CommandParser

from conversations.selectors import get_person
from core.management.base import MemotideCommand
from core.services import get_workspace
from operations.exporting import export_data


class Command(MemotideCommand):
    help = "Write a workspace, or one person's part of it, as JSON that import_history reads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            help="Compressed if it ends in .gz. The default is standard output.",
        )
        parser.add_argument("--workspace", required=True)
        parser.add_argument("--person", help="Only what is theirs, and that they may see.")

    def handle(self, *, file: Path | None, workspace: str, person: str | None, **_: Any) -> None:
        row = get_workspace(workspace)
        subject = None if person is None else get_person(row, person)
        if file is None or str(file) == "-":
            export_data(workspace=row, person=subject, out=sys.stdout.buffer)
            return
        try:
            with _whole_or_absent(file) as out:
                counts = export_data(workspace=row, person=subject, out=out)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        totals = ", ".join(f"{name}: {counts[name]:,}" for name in ("people", "messages", "memos"))
        self.stdout.write(f"Wrote {file} ({totals}).")


@contextmanager
def _whole_or_absent(file: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and a failure leaves an earlier export as it was."""
    if file.exists() and not file.is_file():
        raise CommandError(f"{file} is not a file. Leave it out to write to standard output.")
    with tempfile.NamedTemporaryFile(dir=file.parent, prefix=".export-", delete=False) as draft:
        try:
            with gzip.GzipFile("", "wb", 6, draft) if file.suffix == ".gz" else draft as out:
                yield out  # type: ignore[misc]
            draft.close()
            Path(draft.name).replace(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
