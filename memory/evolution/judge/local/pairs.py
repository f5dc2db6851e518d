"""How the facts of an earlier and a later statement line up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..lexicon import ATTRIBUTES, NOUNS, Terms, kinds_of
from ..reading import Fact

ATTRIBUTE_NOUNS = frozenset().union(*(attribute.nouns for attribute in ATTRIBUTES))
CALENDAR = frozenset({"date", "year", "weekday"})


@dataclass(frozen=True)
class Pair:
    old: Fact
    new: Fact

    @cached_property
    def same_subject(self) -> bool:
        old, new = _who(self.old), _who(self.new)
        fewer, more = sorted([old, new], key=len)
        if not fewer or not fewer <= more:
            return old == new
        names = self.old.names | self.new.names
        # "My sister", "Olya" and "my sister Olya" are one person; "my sister's son" is another.
        if more - fewer <= names and (fewer & (self.old.owners | self.new.owners) or fewer == more):
            return True
        if fewer <= names and len(more - fewer) == 1 and more - fewer <= self.owners:
            return True
        return fewer == new and self.new.changed and self.old.owners == self.new.owners

    @property
    def owners(self) -> Terms:
        return self.old.owners | self.new.owners

    @cached_property
    def same_matter(self) -> bool:
        """The subjects agree, or one statement speaks of the other's: "we moved the standup"."""
        if self.same_subject:
            return True
        old, new = _who(self.old), _who(self.new)
        if old and new:
            return old <= self.new.terms and new <= self.old.terms
        return old - NOUNS["unit"] <= self.new.covered and new - NOUNS["unit"] <= self.old.covered

    @cached_property
    def lost(self) -> Terms:
        """The values that only the earlier fact has."""
        return self.old.values - self.new.terms

    @cached_property
    def gained(self) -> Terms:
        return self.new.values - self.old.terms

    @property
    def same_predicate(self) -> bool:
        old, new = self.old.predicate, self.new.predicate
        if old == new or (not new and self.new.replaces):
            return True
        return {old, new} - {""} <= NOUNS["unit"] | (self.old.terms & self.new.terms)

    @cached_property
    def changed_measures(self) -> Terms:
        measures = clashing(self.old.amounts, self.new.amounts)
        # The date in "moved in May" says when a change came, and is no value of its own.
        return (
            measures - CALENDAR if self.old.past and self.new.past and not self.once else measures
        )

    @property
    def once(self) -> bool:
        return self.new.does("once") or (self.new.replaces and not self.new.attributes)

    @property
    def clashing_slots(self) -> Terms:
        """The slots in which each fact has a value that the other lacks."""
        return frozenset(self.old.slots[term] for term in self.lost) & frozenset(
            self.new.slots[term] for term in self.gained
        )

    def alike(self, old: Terms, new: Terms) -> bool:
        """Whether two values are of one sort, so that one could take the other's place."""
        old_kinds, new_kinds = kinds_of(old), kinds_of(new)
        if old_kinds or new_kinds:
            return bool(old_kinds & new_kinds)
        return bool(old & self.old.names and new & self.new.names)


def clashing(old: Mapping[str, Terms], new: Mapping[str, Terms]) -> Terms:
    """The keys under which each side has something that the other lacks."""
    return frozenset(
        key for key in old.keys() & new.keys() if old[key] - new[key] and new[key] - old[key]
    )


def _who(fact: Fact) -> Terms:
    """The subject, less the attribute that it names: "my home is in" is about me."""
    return fact.subject - ATTRIBUTE_NOUNS if fact.attributes and fact.copular else fact.subject
