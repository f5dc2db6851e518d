"""The admin. Its lists are Django's; each page that writes calls a service, as the API does."""

from operations.admin import (  # noqa: F401
    accounts,
    inspector,
    jobs,
    memos,
    people,
    playbooks,
    review,
    sessions,
    workspaces,
)
