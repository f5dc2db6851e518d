from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, kw_only=True)
class ContextRequest:
    """The fields of POST /context/. People, sessions and messages go by their clients' ids."""

    person: str | None = None
    session: str | None = None
    audience: list[str] | str | None = None
    scope: str | None = None
    text: str = ""
    message: str | None = None
    system: str = ""
    mode: str | None = None
    emotion: dict[str, Any] | None = None
    budget: int | None = None
    max_memos: int | None = None
    at: datetime | None = None
    # Not in the API. For a caller that uses only the block, and itself sends this many of the
    # session's messages before the current one.
    held: int | None = None
    # Not in the API. For the inspector: leave out whatever was said or felt after `at`.
    replay: bool = False
