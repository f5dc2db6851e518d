import subprocess
import sys
from pathlib import Path
from shutil import which

SCRIPT = Path(__file__).parents[2] / "scripts" / "python"
# It answers the script's question about its version as that Python would, and then names itself.
FAKE = """#!/bin/sh
[ "$1" = -c ] || {{ echo {version}; exit; }}
exec {python} -c "import sys; sys.version_info = ({major}, {minor}); $2"
"""


def start_with(folder, **versions):
    (folder / "dirname").symlink_to(which("dirname"))
    for name, version in versions.items():
        major, minor = version.split(".")
        fake = folder / name.replace("_", ".")
        fake.write_text(
            FAKE.format(version=version, major=major, minor=minor, python=sys.executable)
        )
        fake.chmod(0o755)
    return subprocess.run([SCRIPT], env={"PATH": str(folder)}, capture_output=True, text=True)


def test_a_python_with_no_wheels_is_passed_over(tmp_path):
    assert start_with(tmp_path, python3="3.15", python3_12="3.12").stdout == "3.12\n"


def test_with_no_other_it_says_which_are_needed(tmp_path):
    done = start_with(tmp_path, python3="3.15")
    assert (done.returncode, "needs Python 3.11 to 3.14" in done.stderr) == (1, True)
