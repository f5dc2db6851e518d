import subprocess
import tempfile
from pathlib import Path

from django.db import connection

from config.backups.tools import BackupFailed, first_line, programs, target
from core.models import Workspace


def back_up(*, path: Path) -> None:
    """Write one consistent snapshot. The file appears only when whole, for its owner alone."""
    if path.is_dir() or not path.parent.is_dir():
        raise BackupFailed(f"{path} must be a file in a folder that exists.")
    if Workspace._meta.db_table not in connection.introspection.table_names():
        raise BackupFailed("There is nothing to back up: check MEMOTIDE_HOME or DATABASE_URL.")
    database, environment = target()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        dump = [str(programs() / "pg_dump"), database, "--format=custom", f"--file={draft}"]
        # The queue only wakes workers; the jobs themselves are rows that the dump holds.
        dump.append("--exclude-table-data=dramatiq.*")
        done = subprocess.run(dump, env=environment, capture_output=True)
        if done.returncode:
            raise BackupFailed(f"The backup failed: {first_line(done.stderr)}")
        draft.replace(path)
