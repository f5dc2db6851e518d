import pytest

from tests.playbooks.companion import Companion


@pytest.fixture
def ana(api):
    return Companion(api, "ana")
