from core.errors import Unavailable


class LlmError(Exception):
    """Either failure. On a request, the local engine stands in for both."""

    server_said: str


class LlmUnavailable(LlmError, Unavailable):
    """It may answer later, so a job waits."""


class LlmUnusable(LlmError):
    """Waiting would not help, so the local engine finishes the work."""

    def __init__(self, message: str, server_said: str = "") -> None:
        super().__init__(message)
        self.server_said = server_said
