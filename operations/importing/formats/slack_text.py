"""Slack's markup as the words that a reader saw."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

LINK = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


def readable(message: dict[str, Any], names: Mapping[str, str], *, is_bot: bool) -> str:
    attached = (a.get("text") or a.get("fallback") or "" for a in message.get("attachments") or ())
    # What a person attaches is someone else's words, and capture passes over quoted lines.
    quoted = textwrap.indent("\n".join(attached), "" if is_bot else "> ")
    text = LINK.sub(lambda link: _link(link, names), message.get("text") or quoted)
    text = re.sub("|".join(ESCAPES), lambda escape: ESCAPES[escape[0]], text)
    files = (file.get("title") or file.get("name") for file in message.get("files") or ())
    return " ".join(filter(None, [text, *(f"[file: {name}]" for name in files if name)]))


def _link(link: re.Match[str], names: Mapping[str, str]) -> str:
    target, label = link.groups()
    if target[0] in "@#":
        return target[0] + (names.get(target[1:]) or label or target[1:])
    if target[0] == "!":
        return label or f"@{target[1:]}"
    if not label or target.endswith(label):
        return label or target
    return f"{label} ({target})"
