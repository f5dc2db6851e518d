"""pytest, on a throwaway embedded database unless `DATABASE_URL` names another."""

import os
import sys
import tempfile

import pytest

from config.launcher.database import database_in_use

# A file's tests stay in one process and in order, since end-to-end ones share a server.
PARALLEL = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]

with tempfile.TemporaryDirectory(prefix="memotide-tests-") as home:
    os.environ["MEMOTIDE_HOME"] = home
    with database_in_use():
        sys.exit(pytest.main([*PARALLEL, *sys.argv[1:]]))
