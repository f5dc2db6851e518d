"""Settings whose values need more reading than django-environ gives them."""

import json
import os
from contextlib import suppress
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def json_object(variable: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(os.environ.get(variable) or "{}"), dict):
            return value
    raise ImproperlyConfigured(
        f"""{variable} must be a JSON object. In a shell, write it as '{{"name": "value"}}'."""
    )
