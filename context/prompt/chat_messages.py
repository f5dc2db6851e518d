"""The session's own messages, in the shape that a chat model takes."""

import re
from collections.abc import Iterable, Iterator

from context.prompt.budget import Item
from context.prompt.lines import render
from context.turn.turn import Turn
from conversations.models import Message, Person
from core.templatetags.prompts import as_json
from core.tokens import count_message_tokens

Role = Message.Role
PLAIN_NAME = re.compile(r"[\w .'’@-]+")
LINE_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def spoken(turn: Turn, messages: Iterable[Message], budget: int) -> Iterator[Item]:
    """Stops after the first that cannot fit, since counting long messages takes time."""
    for message in messages:
        content = _content(turn, message)
        item = Item(content, count_message_tokens(content), source=message)
        yield item
        if (budget := budget - item.tokens) < 0:
            return


def current(turn: Turn) -> list[Item]:
    message = turn.message
    content = turn.text
    if message and message.role == Role.TOOL:
        content = _content(turn, message)
    elif _could_pass_for_another(turn):
        content = _signed(message.person if message else turn.speaker, content)
    return [Item(content, count_message_tokens(content), source=message)] if content else []


def as_chat_message(item: Item) -> dict[str, str]:
    # A chat API refuses a tool message that answers no call, so a stored one is passed on as data.
    role = item.source.role if isinstance(item.source, Message) else Role.USER
    return {"role": str(Role.USER if role == Role.TOOL else role), "content": item.text}


def _content(turn: Turn, message: Message) -> str:
    if message.role == Role.TOOL:
        return render("tool_result", text=message.text)
    if message.role == Role.USER and message.person and message.person != turn.alone:
        return _signed(message.person, message.text)
    return message.text


def _could_pass_for_another(turn: Turn) -> bool:
    """Where others' lines start with a name and a colon, an unsigned one could start so too."""
    is_users = turn.message is None or turn.message.role == Role.USER
    return is_users and turn.alone is None and any(colon in turn.text for colon in ":：")


def _signed(person: Person | None, text: str) -> str:
    """Quoting keeps a name, or a text of several lines, from passing for another's line."""
    if person is None:
        return text
    name = person.name if PLAIN_NAME.fullmatch(person.name) else as_json(person.name)
    return f"{name}: {as_json(text) if LINE_BREAK.search(text) else text}"
