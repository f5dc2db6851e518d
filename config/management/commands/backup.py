from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from config.backups.backup import back_up
from config.backups.tools import BackupFailed


class Command(BaseCommand):
    help = "Write the whole database, every workspace included, to one file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: memotide-TIME.dump")

    def handle(self, *, file: Path | None, **options: Any) -> None:
        path = file or Path(f"memotide-{timezone.now():%Y%m%dT%H%M%SZ}.dump")
        try:
            back_up(path=path)
        except BackupFailed as error:
            raise CommandError(error) from error
        self.stdout.write(f"Backed up {filesizeformat(path.stat().st_size)} to {path}")
