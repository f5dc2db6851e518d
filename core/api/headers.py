"""Headers for clients whose protocol has no place for a person, a session or a scope."""

from dataclasses import dataclass

from django.core.handlers.wsgi import get_str_from_wsgi
from rest_framework.request import Request

from core.api.fields import is_id
from core.errors import Invalid

PERSON, SESSION, SCOPE = "Memotide-Person", "Memotide-Session", "Memotide-Scope"


@dataclass(frozen=True)
class Named:
    person: str | None
    session: str | None
    scope: str


def named_in_headers(request: Request) -> Named:
    return Named(_id(request, PERSON), _id(request, SESSION), _id(request, SCOPE) or "")


def _id(request: Request, header: str) -> str | None:
    """WSGI reads headers as Latin-1, and clients write ids in UTF-8."""
    value = get_str_from_wsgi(request.META, f"HTTP_{header.upper().replace('-', '_')}", "")
    if value and (not is_id(value) or "\N{REPLACEMENT CHARACTER}" in value):
        raise Invalid(header, "An id has 1 to 255 characters in UTF-8, with no slash.")
    return value or None
