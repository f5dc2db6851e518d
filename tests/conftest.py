import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from core.llm.calls import breaker
from core.llm.dialects import accepted
from core.models import Workspace
from core.upstream import resting
from tests.support.api import Api
from tests.support.upstream import ScriptedUpstream

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def workspace(db):
    return Workspace.objects.create(name="ours")


@pytest.fixture
def api(workspace):
    return Api(workspace)


@pytest.fixture
def outsider(db):
    """The API as another workspace's key sees it."""
    return Api(Workspace.objects.create(name="theirs"))


@pytest.fixture
def upstream(settings):
    """A scripted endpoint at OPENAI_BASE_URL, with the LLM engine still off."""
    server = ScriptedUpstream()
    settings.OPENAI_BASE_URL = server.url
    yield server
    server.close()
    resting.cache_clear()


@pytest.fixture
def llm(upstream, settings):
    """The same endpoint, with the LLM engine on."""
    settings.MEMOTIDE_LLM_MODEL = "scripted"
    breaker.cache_clear()
    accepted.cache_clear()
    return upstream
