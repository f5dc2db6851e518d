"""Refusals that services raise, and that the API, the admin and commands each put into words."""


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, field: str | None, message: str) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field
        self.message = message


class Invalid(Refusal):
    pass


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Clash(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Unprocessable(Refusal):
    status = 422
    code = "unprocessable"


class Unavailable(Refusal):
    """Something we depend on is down. A job that meets this waits, and is never set aside.

    The message is stored on job rows and logged, so it must not quote anyone's text.
    """

    status = 503
    code = "unavailable"

    def __init__(self, message: str, server_said: str = "", retry_after: float = 0) -> None:
        super().__init__(None, message)
        #: The other side's own words, which may quote anything. Only `doctor` shows them.
        self.server_said = server_said
        self.retry_after = retry_after
