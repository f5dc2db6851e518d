"""Django in this process, on a database of its own, for benchmarks that read a processor clock."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import django
from django.db import connection

from benchmarks.stack import NOT_INHERITED
from config.cli import DEFAULT_ENVIRONMENT
from config.launcher.database import database_in_use
from core import folders

Post = Callable[[str, dict[str, Any]], Any]


@contextmanager
def in_process() -> Iterator[Post]:
    """Gives a function that posts to the API. No worker runs, and models can be imported inside."""
    cache = str(folders.cache())
    for name in [name for name in os.environ if name.startswith(NOT_INHERITED)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="memotide-benchmark-") as home:
        os.environ.update(DEFAULT_ENVIRONMENT, MEMOTIDE_HOME=home, MEMOTIDE_CACHE=cache)
        django.setup()
        with database_in_use():
            try:
                yield _client()
            finally:
                connection.close_pool()  # type: ignore[attr-defined]


def _client() -> Post:
    from rest_framework.test import APIClient

    from config.schema import migrate
    from core.models import Workspace
    from operations.keys.service import issue_key

    migrate()
    limits = {"limits": {"requests_per_minute": 10**6}}
    key = issue_key(workspace=Workspace.objects.create(name="benchmark", policy_overrides=limits))
    client = APIClient(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})
    return lambda path, body: client.post(f"/api/v1{path}", body, format="json")
