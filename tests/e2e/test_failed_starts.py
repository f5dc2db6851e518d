import shutil
import socket

import pytest

from benchmarks.stack import Stack


@pytest.fixture
def unstarted():
    stack = Stack()
    yield stack
    shutil.rmtree(stack.folder)


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can be there, and not listening."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def complaint(stack, **env):
    stack.env |= env
    done = stack.run("up", "--port", str(stack.port))
    lines = done.stderr.splitlines()
    assert done.returncode == 1
    (line,) = [line for line in lines if not line.endswith("...") and "done in" not in line]
    return line


def test_a_taken_port(unstarted):
    with socket.create_server(("127.0.0.1", unstarted.port)):
        assert f"Port {unstarted.port} is already in use" in complaint(unstarted)


def test_an_unreachable_database(unstarted, closed_port):
    line = complaint(unstarted, DATABASE_URL=f"postgresql://ana:hunter22@127.0.0.1:{closed_port}/m")
    assert "Cannot reach the database" in line
    assert "hunter22" not in line


def test_a_malformed_database_url(unstarted):
    assert "DATABASE_URL must look like" in complaint(unstarted, DATABASE_URL="sqlite:///m.db")


def test_an_unreachable_broker(unstarted, stack, closed_port):
    broker = f"redis://127.0.0.1:{closed_port}"
    line = complaint(unstarted, DATABASE_URL=stack.database_url, MEMOTIDE_BROKER_URL=broker)
    assert "Cannot reach Redis" in line


def test_a_failed_download(unstarted, stack):
    line = complaint(
        unstarted,
        DATABASE_URL=stack.database_url,
        MEMOTIDE_CACHE=str(unstarted.folder / "cache"),
        HF_ENDPOINT=stack.url,  # A hub that has no such model.
    )
    assert "Could not download" in line


def test_a_home_that_cannot_be_made(unstarted):
    (file := unstarted.folder / "a file").touch()
    assert f"Cannot use {file}" in complaint(unstarted, MEMOTIDE_HOME=str(file / "home"))
