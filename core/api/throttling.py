from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core import disk
from core.models import ApiKey
from core.prepared import fetch

WINDOW = timedelta(minutes=1)

COUNT_REQUEST = """
    INSERT INTO core_requestcount AS seen (key_id, since, count) VALUES (%(key)s, %(now)s, 1)
    ON CONFLICT (key_id) DO UPDATE SET
        count = CASE WHEN seen.since > %(expired)s THEN seen.count + 1 ELSE 1 END,
        since = CASE WHEN seen.since > %(expired)s THEN seen.since ELSE %(now)s END
    RETURNING count, since
"""


class KeyThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        key, now = request.auth, timezone.now()
        assert isinstance(key, ApiKey)
        values = {"key": key.pk, "now": now, "expired": now - WINDOW}
        count, since = 0, now
        with disk.skipped_if_full():
            [(count, since)] = fetch(COUNT_REQUEST, values)
        self.seconds_left = (since + WINDOW - now).total_seconds()
        return count <= key.workspace.policy.limits.requests_per_minute

    def wait(self) -> float:
        return self.seconds_left
