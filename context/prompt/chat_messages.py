"""The session's own messages, in the shape that a chat model takes."""

from collections.abc import Iterable, Iterator

from context.prompt.budget import Item
from context.prompt.lines import render
from context.turn.turn import Turn
from conversations.models import Message
from core.tokens import count_message_tokens

Role = Message.Role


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
    content = _content(turn, message) if message and message.role == Role.TOOL else turn.text
    return [Item(content, count_message_tokens(content), source=message)] if content else []


def as_chat_message(item: Item) -> dict[str, str]:
    # A chat API refuses a tool message that answers no call, so a stored one is passed on as data.
    role = item.source.role if isinstance(item.source, Message) else Role.USER
    return {"role": str(Role.USER if role == Role.TOOL else role), "content": item.text}


def _content(turn: Turn, message: Message) -> str:
    if message.role == Role.TOOL:
        return render("tool_result", text=message.text)
    if message.role == Role.USER and message.person and message.person != turn.alone:
        return f"{message.person.name}: {message.text}"
    return message.text
