import pytest

from benchmarks.stack import Stack
from tests.support.upstream import ScriptedUpstream, failure


@pytest.fixture(scope="session")
def scripted_model():
    server = ScriptedUpstream()
    server.default = failure(503)
    yield server
    server.close()


@pytest.fixture
def model(scripted_model):
    """What `stack` forwards chats to, with nothing scripted yet."""
    scripted_model.replies.clear()
    yield scripted_model
    scripted_model.default = failure(503)


@pytest.fixture(scope="session")
def stack(scripted_model):
    """One real `up` for all end-to-end tests. Each test keeps to a workspace of its own."""
    with Stack({"OPENAI_BASE_URL": scripted_model.url}) as running:
        yield running
