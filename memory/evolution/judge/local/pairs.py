"""How a fact of an earlier statement lines up with a fact of a later one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..lexicon import ATTRIBUTES, NOUNS, Terms, kinds_of
from ..reading import Fact, Reading

ATTRIBUTE_NOUNS = frozenset().union(*(attribute.nouns for attribute in ATTRIBUTES))
CALENDAR = frozenset({"date", "year", "weekday"})


@dataclass(frozen=True)
class FactPair:
    old: Fact
    new: Fact

    @cached_property
    def same_subject(self) -> bool:
        old, new = _who(self.old), _who(self.new)
        fewer, more = sorted([old, new], key=len)
        if not fewer or not fewer < more:
            return old == new
        names, owners = self.old.names | self.new.names, self.old.owners | self.new.owners
        # "My sister", "Olya" and "my sister Olya" are one person; "my sister's son" is another.
        if len(owners) == 1 and more <= names | owners:
            return True
        # A change may name its subject briefly: "the limit is now 500".
        return fewer == new and self.new.changed and self.old.owners == self.new.owners

    @cached_property
    def same_matter(self) -> bool:
        """The subjects agree, or one fact speaks of the other's: "we moved the standup"."""
        old, new = _who(self.old) - NOUNS["unit"], _who(self.new) - NOUNS["unit"]
        return self.same_subject or (old <= self.new.covered and new <= self.old.covered)

    @property
    def same_predicate(self) -> bool:
        old, new = self.old.predicate, self.new.predicate
        if old == new or (not new and self.new.replaces):
            return True
        return {old, new} - {""} <= NOUNS["unit"] | (self.old.terms & self.new.terms)

    @cached_property
    def lost(self) -> Terms:
        """The values that only the earlier fact has."""
        return self.old.values - self.new.terms

    @cached_property
    def gained(self) -> Terms:
        return self.new.values - self.old.terms

    @property
    def lost_slots(self) -> Terms:
        return frozenset(self.old.slots[term] for term in self.lost)

    @property
    def gained_slots(self) -> Terms:
        return frozenset(self.new.slots[term] for term in self.gained)

    @cached_property
    def changed_measures(self) -> Terms:
        measures = clashing(self.old.amounts, self.new.amounts)
        # The date in "moved to Rome in May" says when a change came, and is no value itself.
        moves_date = self.new.does("replacing") and not (self.gained or self.new.attributes)
        is_value = moves_date or self.new.does("once") or self.new.does("deciding")
        dates_events = self.old.past and self.new.past and not is_value
        return measures - CALENDAR if dates_events else measures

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


def names_differ(one: Reading, other: Reading) -> bool:
    return bool(one.names - other.terms and other.names - one.terms)


def _who(fact: Fact) -> Terms:
    """The subject, less the attribute that it names: "my home is in Berlin" is about me."""
    return fact.subject - ATTRIBUTE_NOUNS if fact.attributes and fact.copular else fact.subject
