import pytest

from benchmarks.stack import Stack


@pytest.fixture(scope="session")
def stack():
    """One real `up` for all end-to-end tests. Each test keeps to a workspace of its own."""
    with Stack() as running:
        yield running
