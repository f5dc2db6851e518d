"""PostgreSQL's own programs, run on one data folder."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from config.launcher.accounts import Account, database_account
from config.launcher.console import LaunchError, one_line
from core import folders
from core.downloads import conda_environment

MAJOR_VERSION = 18
PACKAGES = (f"postgresql {MAJOR_VERSION}.*", "pgvector >=0.8")
ROLE = "memotide"

SETTINGS = {
    "listen_addresses": "",
    # Holds the vector index of 100,000 messages. Only pages that are used become resident.
    "shared_buffers": "192MB",
    "work_mem": "16MB",
    "maintenance_work_mem": "128MB",
    "random_page_cost": "1.1",
    # Queries take milliseconds: compiling them or starting helpers for them only adds time.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "max_parallel_maintenance_workers": "0",
    "io_method": "sync",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "max_logical_replication_workers": "0",
    # Replay after a crash stays within seconds.
    "max_wal_size": "256MB",
    "autovacuum_naptime": "15s",
    "timezone": "UTC",
    # A failed statement is logged with its values, which are people's words.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


@dataclass
class Postgres:
    data: Path

    @cached_property
    def account(self) -> Account:
        return database_account(self.data)

    @cached_property
    def programs(self) -> Path:
        reachable = self.account.can_reach(folders.create(folders.cache()))
        return conda_environment(PACKAGES, None if reachable else folders.SYSTEM_CACHE) / "bin"

    def initialise(self) -> None:
        self.account.private_folder(self.data)
        self._run(
            "initdb",
            f"--username={ROLE}",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
        )
        self._run("postgres", "--single", "postgres", script=f"CREATE DATABASE {ROLE}\n")

    def spawn(self, sockets: Path, log: Path, lock: BinaryIO) -> subprocess.Popen[bytes]:
        """Start a server that outlives this process. It and its backends inherit `lock`."""
        settings = SETTINGS | {"unix_socket_directories": str(sockets)}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with log.open("ab") as output:
            return subprocess.Popen(
                [self.programs / "postgres", *options],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                **self._process_options(),
            )

    def _run(self, program: str, *arguments: str, script: str = "") -> None:
        command = [str(self.programs / program), *arguments]
        done = subprocess.run(
            command, input=script, capture_output=True, text=True, **self._process_options()
        )
        if done.returncode:
            raise LaunchError(f"Could not create the database: {one_line(done.stderr)}")

    def _process_options(self) -> dict[str, Any]:
        # A home inside a folder that only root may enter is reached through the working folder,
        # which is entered before root is given up. So no folder's permissions need widening.
        data = self.data if self.account.can_reach(self.data) else "/proc/self/cwd"
        environment = {"PATH": os.defpath, "LC_ALL": "C", "PGDATA": str(data)}
        return {"cwd": self.data, "env": environment, **self.account.process_options}
