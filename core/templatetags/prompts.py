import json
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()
# JSON leaves these as they are, though one opens a tag and the others start a line.
ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<\x85\u2028\u2029"}


@register.filter
def as_json(value: Any) -> SafeString:
    """Quote a value for a prompt, so that it can close neither its string nor a tag around it."""
    return mark_safe(json.dumps(value, ensure_ascii=False, default=str).translate(ESCAPES))
