import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

GUIDES = sorted((Path(__file__).parents[2] / "docs" / "guides").glob("*.md"))


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_the_guides_examples_run(stack, guide):
    program = "\n".join(re.findall(r"```python\n(.*?)```", guide.read_text(), re.DOTALL))
    env = os.environ | {"MEMOTIDE_URL": stack.url, "MEMOTIDE_KEY": stack.key(guide.stem)}

    run = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)

    assert "assert" in program
    assert run.returncode == 0, run.stderr
