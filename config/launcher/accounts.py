"""The account that PostgreSQL runs as. It refuses to run as root."""

import os
import pwd
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from config.launcher.console import LaunchError
from core import folders

UNPRIVILEGED = ("memotide", "nobody")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @property
    def process_options(self) -> dict[str, Any]:
        if not folders.is_root():
            return {}
        return {"user": self.uid, "group": self.gid, "extra_groups": []}

    def can_reach(self, folder: Path) -> bool:
        probe = subprocess.run(["sh", "-c", 'test -x "$0"', folder], **self.process_options)
        return probe.returncode == 0

    def private_folder(self, folder: Path) -> Path:
        """Make a folder for this account alone, or check that the one there is such a folder."""
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        if folder.lstat().st_uid == 0 and folders.is_root():
            os.chown(folder, self.uid, self.gid, follow_symlinks=False)
        found = folder.lstat()
        if found.st_uid != self.uid or found.st_mode & 0o077:
            raise LaunchError(f"{folder} must belong to user {self.uid} and have mode 700.")
        return folder


def database_account(data: Path) -> Account:
    """Oneself; or for root, whoever owns the data already, else an unprivileged user."""
    if not folders.is_root():
        return Account(os.geteuid(), os.getegid())
    if data.exists() and (owner := data.stat()).st_uid != 0:
        return Account(owner.st_uid, owner.st_gid)
    for name in UNPRIVILEGED:
        with suppress(KeyError):
            user = pwd.getpwnam(name)
            return Account(user.pw_uid, user.pw_gid)
    raise LaunchError("PostgreSQL cannot run as root. Add a user named memotide for it.")
