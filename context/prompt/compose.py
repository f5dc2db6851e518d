"""Fits a turn's material to its budget, and assembles the messages."""

from collections import Counter
from dataclasses import dataclass

from context.prompt.budget import Item, Offer, TooSmall, fit
from context.prompt.chat_messages import as_chat_message
from context.prompt.lines import block
from conversations.models import Message
from core.errors import Unprocessable
from core.tokens import REPLY_OVERHEAD, count_message_tokens

PARTS = ("required", "recent", "essential", "summary", "older", "retrieved")


@dataclass(frozen=True)
class Prompt:
    messages: list[dict[str, str]]
    block: str
    items: list[Item]
    tokens: int
    budget: int
    parts: dict[str, int]
    # The memos, recalled messages and names of sections that are in the block.
    remembered: set[object]
    verbatim: list[Message]


def compose(offer: Offer, *, system: str, budget: int, history_share: float) -> Prompt:
    """Items are sized one by one, so the whole is counted again before it is trusted."""
    allowance = budget
    while True:
        try:
            items = fit(offer, allowance, history_share=history_share)
        except TooSmall as error:
            raise Unprocessable(
                "budget",
                f"The system prompt, instructions and current message need {error.needed} tokens, "
                f"and the budget is {budget}.",
            ) from None
        prompt = _assemble(offer, items, system, budget)
        if prompt.tokens <= budget:
            return prompt
        allowance -= prompt.tokens - budget


def _assemble(offer: Offer, items: list[Item], system: str, budget: int) -> Prompt:
    chosen = set(items)
    history = [item for item in (*offer.recent, *offer.older) if item in chosen][::-1]
    verbatim = [item.source for item in history if isinstance(item.source, Message)]
    spoken = [*history, *(i for i in offer.required if not i.section and i.source != "system")]
    said = set(verbatim)
    remembered = [item for item in items if item.section and item.source not in said]
    needless = _needless(offer, remembered)
    shown = [item for item in remembered if item not in needless]
    memory = block(shown)
    opening = "\n\n".join(filter(None, [system, memory]))
    tokens = REPLY_OVERHEAD + sum(item.tokens for item in spoken)
    return Prompt(
        messages=[{"role": "system", "content": opening}] * bool(opening)
        + [as_chat_message(item) for item in spoken],
        block=memory,
        items=shown,
        tokens=tokens + (count_message_tokens(opening) if opening else 0),
        budget=budget,
        parts=_parts(offer, [item for item in items if item not in needless]),
        remembered={item.source for item in remembered},
        verbatim=verbatim,
    )


def _needless(offer: Offer, items: list[Item]) -> set[Item]:
    """Only an item that is itself shown can stand in for another."""
    covered = {other for item in items for other in offer.covers.get(item, ())}
    return {other for item in items if item not in covered for other in offer.covers.get(item, ())}


def _parts(offer: Offer, items: list[Item]) -> dict[str, int]:
    part_of = {item: name for name in PARTS for item in getattr(offer, name)}
    part_of |= dict.fromkeys(offer.spare, "essential")
    unpaid, tokens = dict(offer.headings), Counter(dict.fromkeys(PARTS, 0))
    for item in items:
        tokens[part_of[item]] += (
            item.tokens + unpaid.pop(item.section, 0) + unpaid.pop(item.heading, 0)
        )
    return dict(tokens)
