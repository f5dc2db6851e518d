"""Generated requests, valid and not, get no 500 and no answer outside the OpenAPI file.

Set FUZZ_EXAMPLES=100 for a thorough run, which takes some minutes.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXPORT = Path(__file__).parents[1] / "operations" / "exporting" / "version_1.json"
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
# Random ids would get only 404s. What is deleted has other ids, so that the rest keep their rows.
KNOWN_IDS = """
"path.person" = "ana"
"path.session" = "s1"
"path.message" = "m2"
"path.memo" = "tree"
"path.day" = "2024-03-01"

[[operations]]
include-method = "DELETE"
parameters = { "path.person" = "eva", "path.session" = "evas", "path.memo" = "dose" }
"""
# The scripted model is down, and its 503 is passed on.
MODEL_DOWN = """
[[operations]]
include-path-regex = "^/api/v1/(chat/completions|responses|models)$"
checks.not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
"""
# It would find its own key in the list, and revoke it.
KEY_KEPT = """
[parameters]
"path.key" = "unknown"
"""
THOROUGH = "FUZZ_EXAMPLES" in os.environ


@pytest.mark.parametrize("ids", ["known", "random"])
def test_the_api_keeps_to_its_openapi_file(stack, tmp_path, ids):
    stack.manage("import_history", str(EXPORT), "--workspace", workspace := f"fuzzed {ids}")
    config = KEY_KEPT + KNOWN_IDS * (ids == "known") + MODEL_DOWN
    (tmp_path / "schemathesis.toml").write_text(config)
    options = {
        "--header": f"Authorization: Bearer {stack.key(workspace)}",
        "--checks": ",".join(CHECKS),
        "--phases": "coverage,fuzzing,stateful" if THOROUGH else "fuzzing",
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "6"),
        "--seed": "1",
        "--suppress-health-check": "all",
        "--rate-limit": "auto",
        "--warnings": "off",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{stack.url}/api/schema/"]
    command += [f"{name}={value}" for name, value in options.items()]
    done = subprocess.run(
        [*command, "--no-shrink"],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    with stack.client(workspace) as client:
        stack.settle(client)
        assert client.get("/status/").json() == {"pending": 0, "failed": 0}
