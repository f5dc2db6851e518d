"""What one clause asserts, in a form that can be compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..lexicon import ATTRIBUTES, KINDS, NOUNS, VERBS, Terms, kinds_of

BEINGS = KINDS["person"] | KINDS["pet"]


@dataclass(frozen=True)
class Fact:
    subject: Terms
    # The main verb, unless it says nothing alone ("have") or only marks a change ("stop").
    predicate: str
    # Every verb that leads to the predicate, and the predicate.
    verbs: Terms
    # Every term of the clause, and its slot.
    slots: Mapping[str, str]
    names: Terms
    listed: Terms
    amounts: Mapping[str, Terms]
    attributes: Mapping[str, Terms]
    # What "instead of" or "switched from" says is over.
    dropped: Terms
    markers: Terms
    denied: bool
    past: bool
    # In the past or the perfect: "paid", "have paid".
    accomplished: bool
    passive: bool
    copular: bool

    @cached_property
    def terms(self) -> Terms:
        return frozenset(self.slots)

    @cached_property
    def covered(self) -> Terms:
        """Its terms and all that they imply: "a cat" is "a pet", and "work at" is "a job"."""
        stated = [attribute for attribute in ATTRIBUTES if attribute.name in self.attributes]
        return self.terms.union(
            kinds_of(self.terms),
            *self.amounts.values(),
            *({f"@{attribute.name}", *attribute.nouns} for attribute in stated),
        )

    @cached_property
    def values(self) -> Terms:
        return self.terms - self.subject - self.verbs - NOUNS["unit"]

    @property
    def owners(self) -> Terms:
        return self.subject & BEINGS

    @property
    def ended(self) -> bool:
        return "ended" in self.markers or self.does("ending")

    @property
    def replaces(self) -> bool:
        """It says outright that one thing took the place of another."""
        return self.does("replacing") or "correction" in self.markers or bool(self.dropped)

    @property
    def changed(self) -> bool:
        return self.replaces or "change" in self.markers

    @property
    def intended(self) -> bool:
        needs_a_thing = self.verbs == {"need"}
        return "tentative" in self.markers or (self.does("intending") and not needs_a_thing)

    @property
    def is_event(self) -> bool:
        """It happened, and began or ended nothing that lasts."""
        turns = any(map(self.does, ["beginning", "ending", "replacing", "once"]))
        lasting = (
            turns or self.markers & {"ended", "change", "passed"} or self.terms & NOUNS["milestone"]
        )
        return "history" in self.markers or (self.past and not lasting)

    def does(self, group: str) -> bool:
        return bool(self.verbs & VERBS[group])

    def in_slot(self, slot: str) -> Terms:
        return frozenset(term for term in self.slots if self.slots[term] == slot)
