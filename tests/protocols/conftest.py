import pytest

from core.jobs import drain, waiting


@pytest.fixture(autouse=True)
def _work_while_waiting(monkeypatch):
    """These routes wait for a worker, and in process there is none."""
    monkeypatch.setattr(waiting, "release_connection", drain)
