"""A conversation in ChatGPT's export: a tree of messages, of which one branch was kept."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.errors import Invalid
from core.text import digest
from operations.importing.entries import Entry, ImportedMessage, Note, Setting, Skipped
from operations.importing.formats.branches import branch_to
from operations.importing.options import Options

Node = dict[str, Any]

SHOWN = ("text", "multimodal_text")
# A citation, a name or a link: its kind and its values, between characters of private use.
MARKUP = re.compile("\ue200([^\ue201]{0,5000})\ue201|[\ue200-\ue206]|【\\d+(:\\d+)?†[^】]{0,200}】")
NAMED = ("entity", "product_entity", "product")
LINKS = ("url", "link_title", "video")


def entries(place: str, conversation: dict[str, Any], options: Options) -> Iterator[Entry]:
    if not options.person:
        raise Invalid(None, "A ChatGPT export does not say whose it is. Name them with --person.")
    if conversation.get("is_do_not_remember"):
        yield Note("Conversations that ChatGPT was told not to remember were left out.")
        return
    try:
        yield from list(_messages(place, conversation, options.person))
    except (AttributeError, KeyError, TypeError, ValueError):
        yield Skipped(place, "It is not shaped like a ChatGPT conversation.")


def _messages(place: str, conversation: dict[str, Any], person: str) -> Iterator[Entry]:
    title, at = conversation.get("title"), conversation.get("create_time")
    id = conversation.get("conversation_id") or conversation.get("id") or digest(title, at)
    setting = Setting(id, "chat", (person,), metadata={"title": title} if title else {})
    latest = None
    for key in _kept_branch(conversation):
        message = conversation["mapping"][key].get("message")
        if not message or not _was_shown(message):
            continue
        if not (text := _text(message["content"])).strip():
            if any(isinstance(part, dict) for part in message["content"].get("parts") or ()):
                yield Note("Messages that hold only an image or a file were left out.")
            continue
        # Clocks disagree, and a reply must not be sorted before its question.
        latest = max(
            filter(None, [message.get("create_time") or latest or at, latest]), default=None
        )
        role = message["author"]["role"]
        fields = {"id": key, "role": role, "person": person, "text": text, "at": latest}
        yield ImportedMessage(f"{place}, message {key}", fields, setting)


def _kept_branch(conversation: dict[str, Any]) -> list[str]:
    nodes: dict[str, Node] = conversation["mapping"]
    key = conversation.get("current_node")
    if key not in nodes:
        leaves = [key for key, node in nodes.items() if not node.get("children")]
        key = max(leaves, key=lambda leaf: _time(nodes[leaf]), default=None)
    return branch_to(key, {key: node.get("parent") for key, node in nodes.items()})


def _time(node: Node) -> float:
    return (node.get("message") or {}).get("create_time") or 0


def _was_shown(message: Node) -> bool:
    """Not reasoning, tool calls, their results or hidden instructions."""
    return (
        message["author"]["role"] in ("user", "assistant")
        and message.get("recipient") in (None, "all")
        and message["content"].get("content_type", "text") in SHOWN
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    )


def _text(content: dict[str, Any]) -> str:
    parts = (p.get("text") if isinstance(p, dict) else p for p in content.get("parts") or ())
    return MARKUP.sub(_shown, "\n".join(part for part in parts if part and isinstance(part, str)))


def _shown(markup: re.Match[str]) -> str:
    kind, label = f"{markup[1] or ''}\ue202".split("\ue202")[:2]
    if kind not in NAMED:
        return label if kind in LINKS else ""
    try:
        return str(json.loads(label)[1]) if label.startswith("[") else label
    except (ValueError, IndexError, RecursionError):
        return label
