"""Chooses what fits in a prompt. It knows sizes and ranks, and nothing of what the items say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Item:
    """Something that goes in whole or not at all."""

    text: str
    tokens: int
    section: str = ""
    source: object = None


@dataclass(frozen=True)
class Offer:
    """All that could go in. Messages are newest first, and the rest best first."""

    required: Sequence[Item] = ()
    recent: Sequence[Item] = ()
    essential: Sequence[Item] = ()
    summary: Sequence[Item] = ()
    older: Sequence[Item] = ()
    retrieved: Sequence[Item] = ()
    # Only if there is room for all else.
    spare: Sequence[Item] = ()
    # Paid once, by the first item of a section.
    headings: Mapping[str, int] = field(default_factory=dict)


class TooSmall(Exception):
    def __init__(self, needed: int) -> None:
        self.needed = needed


class _Prompt:
    def __init__(self, headings: Mapping[str, int]) -> None:
        self.items: dict[Item, None] = {}
        self.tokens = 0
        self._unpaid = dict(headings)

    def add(self, item: Item, limit: float) -> bool:
        if item in self.items:
            return True
        cost = item.tokens + self._unpaid.get(item.section, 0)
        if self.tokens + cost > limit:
            return False
        self.items[item] = None
        self.tokens += cost
        self._unpaid.pop(item.section, None)
        return True

    def add_each(self, items: Iterable[Item], limit: float) -> None:
        """Skip what is too long, so that one long item does not shut out the rest."""
        for item in items:
            self.add(item, limit)

    def add_run(self, items: Iterable[Item], limit: float) -> bool:
        """Stop at the first that is too long, since a gap would garble a conversation."""
        return all(self.add(item, limit) for item in items)


def fit(offer: Offer, budget: int, *, history_share: float) -> list[Item]:
    """The items that go in, most needed first."""
    prompt = _Prompt(offer.headings)
    prompt.add_each(offer.required, float("inf"))
    if prompt.tokens > budget:
        raise TooSmall(prompt.tokens)
    all_recent = prompt.add_run(offer.recent, budget)
    prompt.add_each(offer.essential, budget)
    if all_recent:
        share = prompt.tokens + (budget - prompt.tokens) * history_share
        _share_the_rest(prompt, offer, budget, share)
    return list(prompt.items)


def _share_the_rest(prompt: _Prompt, offer: Offer, budget: int, share: float) -> None:
    prompt.add_each(offer.summary, share)
    prompt.add_run(offer.older, share)
    verbatim = {item.source for item in offer.older if item in prompt.items}
    prompt.add_each((item for item in offer.retrieved if item.source not in verbatim), budget)
    prompt.add_each(offer.summary, budget)
    prompt.add_run(offer.older, budget)
    prompt.add_each(offer.spare, budget)
