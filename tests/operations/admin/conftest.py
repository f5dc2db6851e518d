import pytest
from django.contrib.auth.models import User

from tests.support.staff import PRIVATE, Staff, hire, hire_curator


@pytest.fixture
def curator(workspace):
    """Has every permission, in our workspace only."""
    return Staff(hire_curator("olga", workspace))


@pytest.fixture
def discreet(workspace):
    """Has every permission but the one for private transcripts."""
    return Staff(hire_curator("dan", workspace, without=[PRIVATE]))


@pytest.fixture
def viewer(workspace):
    return Staff(hire("vic", workspace))


@pytest.fixture
def superuser(db):
    return Staff(User.objects.create_superuser("root"))
