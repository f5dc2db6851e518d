"""What a key may do. A route is closed to a person's key until its view says otherwise."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from core.errors import Forbidden
from core.models import ApiKey


class KeyPermission(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(key := request.auth, ApiKey):
            return True
        method = "GET" if request.method == "HEAD" else request.method
        if key.person_id and method not in getattr(view, "personal", ()):
            raise Forbidden(None, "This takes a workspace's key, and yours is a person's.")
        if method not in (*SAFE_METHODS, *getattr(view, "reading", ())):
            key.check_may_write()
        return True
