"""A conversation in Claude's export: a list that holds every version of every message."""

from collections.abc import Iterator
from typing import Any

from core.errors import Invalid
from operations.importing.entries import Entry, ImportedMessage, Note, Setting, Skipped
from operations.importing.formats.branches import branch_to
from operations.importing.options import Options

Message = dict[str, Any]

ROLES = {"human": "user", "assistant": "assistant"}


def entries(place: str, conversation: dict[str, Any], options: Options) -> Iterator[Entry]:
    if not options.person:
        raise Invalid(None, "A Claude export does not say whose it is. Name them with --person.")
    try:
        yield from list(_messages(place, conversation, options.person))
    except (AttributeError, KeyError, TypeError, ValueError):
        yield Skipped(place, "It is not shaped like a Claude conversation.")


def _messages(place: str, conversation: dict[str, Any], person: str) -> Iterator[Entry]:
    title = conversation.get("name")
    metadata = {"title": title} if title else {}
    setting = Setting(conversation["uuid"], "chat", (person,), metadata=metadata)
    at = conversation.get("created_at")
    for message in _kept_branch(conversation):
        at = message.get("created_at") or at
        if (text := _text(message)).strip():
            role = ROLES.get(message["sender"], message["sender"])
            fields = {"id": message["uuid"], "role": role, "person": person, "text": text, "at": at}
            yield ImportedMessage(f"{place}, message {message['uuid']}", fields, setting)
        elif message.get("attachments") or message.get("files"):
            yield Note("Messages that hold only an image or a file were left out.")


def _kept_branch(conversation: dict[str, Any]) -> list[Message]:
    messages = {message["uuid"]: message for message in conversation["chat_messages"]}
    parents: dict[str, str | None] = {}
    previous = None
    for id, message in messages.items():
        # Older exports name no parents, and are read in the order of the list.
        parents[id], previous = message.get("parent_message_uuid", previous), id
    if not any(parent in messages for parent in parents.values()):
        return list(messages.values())
    leaf = conversation.get("current_leaf_message_uuid")
    if leaf not in messages:
        answered = set(parents.values())
        leaves = [id for id in reversed(messages) if id not in answered]
        leaf = max(leaves, key=lambda id: messages[id].get("created_at") or "")
    return [messages[id] for id in branch_to(leaf, parents)]


def _text(message: Message) -> str:
    """`text` runs reasoning and tool calls together with what was shown. `content` does not."""
    blocks = message.get("content")
    if not blocks or isinstance(blocks, str):
        return blocks or message.get("text") or ""
    shown = (block.get("text") for block in blocks if block.get("type") == "text")
    return "\n\n".join(filter(None, shown))
