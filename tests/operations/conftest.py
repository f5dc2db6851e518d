import io
import json
from dataclasses import dataclass

import pytest
from django.core.management import call_command


@dataclass
class Printed:
    out: str
    err: str


@pytest.fixture
def run(workspace, tmp_path):
    """Run `import_history` on a path, on bytes or text, or on rows as JSON Lines."""

    def run(content, *arguments, workspace=workspace.name):
        if isinstance(content, list):
            content = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in content)
        if isinstance(content, str | bytes):
            data = content.encode() if isinstance(content, str) else content
            (content := tmp_path / "history").write_bytes(data)
        out, err = io.StringIO(), io.StringIO()
        arguments = (content, "--workspace", workspace, *arguments)
        call_command("import_history", *arguments, stdout=out, stderr=err)
        return Printed(out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def stored(workspace):
    """Some fields of every message, in the order of their sessions and times."""

    def stored(*fields):
        names = {"session": "session__external_id", "person": "person__external_id"}
        names |= {"id": "external_id", "readers": "audience__names"}
        messages = workspace.messages.order_by("session", "at", "pk")
        return list(messages.values_list(*(names.get(f, f) for f in fields), flat=len(fields) == 1))

    return stored
