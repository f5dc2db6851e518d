import hashlib
import json
import re
from typing import Any

LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(value: Any) -> Any:
    """Replace what PostgreSQL refuses, at any depth. NUL becomes a space, so words stay apart."""
    if isinstance(value, str):
        return LONE_SURROGATE.sub("\ufffd", value.replace("\0", " "))
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    return value


def digest(*parts: Any) -> str:
    """Lets us recognise an id or a request again without keeping it."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]
