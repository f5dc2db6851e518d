from collections.abc import Callable
from dataclasses import dataclass

from conversations.selectors import get_person
from core.api.headers import PERSON
from core.errors import Invalid
from core.jobs.waiting import wait_for_jobs
from core.models import ApiKey, Workspace


@dataclass(frozen=True)
class Caller:
    """Who is at the other end of a connection, and what it was set up with."""

    key: ApiKey
    named: str | None
    session: str | None = None
    scope: str = ""
    #: Waits for the workspace's jobs, as `wait_for_jobs` does.
    wait: Callable[..., bool] = wait_for_jobs

    @property
    def workspace(self) -> Workspace:
        return self.key.workspace

    @property
    def person(self) -> str:
        if self.named is None:
            raise Invalid(None, f"Connect with a person's key, or send the header {PERSON}.")
        return self.named

    @property
    def personal_key(self) -> ApiKey:
        """A model holds the tools, so even with a workspace's key it gets one person's rights."""
        return ApiKey(workspace=self.workspace, person=get_person(self.workspace, self.person))
