from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.backups.restore import restore
from config.backups.tools import BackupFailed


class Command(BaseCommand):
    help = "Put a backup in place of the whole database, API keys and admin logins included."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by the backup command")
        parser.add_argument("--replace", action="store_true", help="discard the present data")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        try:
            restore(path=file.resolve(), replace=replace)
        except BackupFailed as error:
            raise CommandError(error) from error
        self.stdout.write(f"Restored {file}. The API keys and admin logins are the backup's.")
