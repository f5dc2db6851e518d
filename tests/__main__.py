"""pytest, on a throwaway embedded database unless `DATABASE_URL` names another.

`--quick` runs those of the path from a message to a prompt, less any that are marked `slow`.
"""

import os
import sys
import tempfile

# A file's tests stay in one process and in order, since end-to-end ones share a server.
PARALLEL = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
QUICK_PATHS = (
    "tests/core tests/conversations tests/context tests/memory/test_*.py tests/promises"
    " tests/operations/test_erasure.py"
)
QUICK = ["-o", f"testpaths={QUICK_PATHS}", "-m", "not slow"]


def main() -> int:
    # Many images switch the bytecode cache off. Each of the many processes that the tests start
    # would then compile every library again, which takes several times as long as importing it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False

    import pytest

    from config.launcher.database import database_in_use
    from config.launcher.postgres import SETTINGS

    # Only this database: those of end-to-end tests are started by the real command.
    SETTINGS.update(fsync="off", full_page_writes="off")
    arguments = [part for given in sys.argv[1:] for part in {"--quick": QUICK}.get(given, [given])]
    with tempfile.TemporaryDirectory(prefix="memotide-tests-") as home:
        os.environ["MEMOTIDE_HOME"] = home
        with database_in_use():
            return pytest.main([*PARALLEL, *arguments])


sys.exit(main())
