import gc
import os
import tempfile
import zlib

import numpy as np
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from core.llm import trial
from core.llm.calls import breaker
from core.llm.dialects import accepted
from core.models import Workspace
from core.upstream import resting
from memory.search import meaning
from tests.support.api import Api
from tests.support.upstream import Raw, ScriptedUpstream

# The clients that the tests drive would otherwise report to their makers, and write to ~/.mem0.
MEM0_DIR = tempfile.TemporaryDirectory(prefix="memotide-mem0-")
os.environ.update(
    MEM0_TELEMETRY="False",
    MEM0_DIR=MEM0_DIR.name,
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    LANGCHAIN_TRACING_V2="false",
)

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


def pytest_collection_finish():
    """What has been imported stays, so the collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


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
def llm(upstream, settings, monkeypatch):
    """The same endpoint, with the LLM engine on, as a model that has passed the trial."""
    settings.MEMOTIDE_LLM_MODEL = "scripted"
    breaker.cache_clear()
    accepted.cache_clear()
    monkeypatch.setattr("core.llm.check_passed", lambda ask: None)
    return upstream


@pytest.fixture
def untried_llm(llm, monkeypatch):
    monkeypatch.setattr("core.llm.check_passed", trial.check_passed)
    trial.results.cache_clear()
    return llm


@pytest.fixture
def remote(upstream):
    """An embeddings endpoint that hashes words into `remote.width` numbers."""

    def embed(text):
        vector = np.full(upstream.width, 0.01)
        for word in text.lower().split():
            vector[zlib.crc32(word.strip(".?").encode()) % upstream.width] += 1
        return vector.tolist()

    def answer(request):
        data = [{"index": i, "embedding": embed(text)} for i, text in enumerate(request["input"])]
        return Raw({"object": "list", "model": request["model"], "data": data})

    meaning.breaker.cache_clear()
    upstream.width, upstream.default = 64, answer
    yield upstream
    meaning.breaker.cache_clear()
