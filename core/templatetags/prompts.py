import json
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def as_json(value: Any) -> SafeString:
    """Quote a value for a prompt, so that it can close neither its string nor a tag around it."""
    return mark_safe(json.dumps(value, ensure_ascii=False, default=str).replace("<", "\\u003c"))
