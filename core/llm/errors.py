from core.errors import Unavailable


class LlmError(Exception):
    """Either failure. On a request, the local engine stands in for both."""


class LlmUnavailable(LlmError, Unavailable):
    """It may answer later, so a job waits."""


class LlmUnusable(LlmError):
    """Waiting would not help, so the local engine finishes the work."""
