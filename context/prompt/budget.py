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
    heading: str = ""
    """Within its section. Items that share one are shown together, by their `order`."""
    order: tuple[float, ...] = ()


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
    retrieved_limit: float = float("inf")
    # Paid once, by the first item of a section or under a heading.
    headings: Mapping[str, int] = field(default_factory=dict)
    # An item goes in only with the one that it needs.
    needs: Mapping[Item, Item] = field(default_factory=dict)
    # Those that an item makes needless, and that cost nothing beside it.
    covers: Mapping[Item, Sequence[Item]] = field(default_factory=dict)


class TooSmall(Exception):
    def __init__(self, needed: int) -> None:
        self.needed = needed


class _Prompt:
    def __init__(self, offer: Offer) -> None:
        self.items: dict[Item, int] = {}
        self.tokens = 0
        self._offer = offer
        self._unpaid = dict(offer.headings)
        self._covered: set[Item] = set()

    def add(self, item: Item, limit: float) -> bool:
        new = [i for i in (self._offer.needs.get(item), item) if i and i not in self.items]
        paying = [i for i in new if i not in self._covered]
        covered = {other for i in paying for other in self._offer.covers.get(i, ())}
        headings = {name for i in paying for name in (i.section, i.heading)}
        cost = sum(i.tokens for i in paying) + sum(self._unpaid.get(name, 0) for name in headings)
        cost -= sum(self.items.get(other, 0) for other in covered)
        if new and self.tokens + cost > limit:
            return False
        self.items |= {other: 0 for other in covered if other in self.items}
        self.items |= {i: i.tokens if i in paying else 0 for i in new}
        self.tokens += cost
        self._covered |= covered
        self._unpaid |= dict.fromkeys(headings, 0)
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
    prompt = _Prompt(offer)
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
    retrieved = (item for item in offer.retrieved if item.source not in verbatim)
    prompt.add_each(retrieved, min(budget, prompt.tokens + offer.retrieved_limit))
    prompt.add_each(offer.summary, budget)
    prompt.add_run(offer.older, budget)
    prompt.add_each(offer.spare, budget)
