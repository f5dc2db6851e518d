"""Finds the values of attributes that take one value at a time."""

from collections.abc import Iterator

from ..lexicon import ATTRIBUTES, KINDS, VERBS, Attribute, Terms, kinds_of, stem
from .clauses import OBJECT, SUBJECT, VERB, Placed
from .facts import BEINGS
from .words import Word


def read_attributes(words: Placed) -> dict[str, Terms]:
    found = {attribute.name: frozenset(_values(attribute, words)) for attribute in ATTRIBUTES}
    return {name: values for name, values in found.items() if values}


def _values(attribute: Attribute, words: Placed) -> Iterator[str]:
    for trigger, link in attribute.frames:
        yield from _after(trigger, link, words)
    if attribute.loose_frames and _has_sign(attribute, words):
        for trigger, link in attribute.loose_frames:
            yield from _after(trigger, link, words)
    subject = {word.term for word, slot in words if slot == SUBJECT and not word.is_name}
    verbs = {word.term for word, slot in words if slot == VERB}
    if subject & attribute.nouns and subject <= attribute.nouns | BEINGS and not verbs:
        yield from (word.term for word, slot in words if slot != SUBJECT and word.is_name)
    if attribute.kind and verbs <= VERBS["beginning"] | VERBS["replacing"] | {"use", "own"}:
        yield from _members(attribute, words)


def _has_sign(attribute: Attribute, words: Placed) -> bool:
    """Not in a name, as in "Women at Work", nor in "joined Rotary with my doctor"."""
    terms = frozenset(w.term for w, slot in words if slot in {OBJECT, "as"} and not w.is_name)
    return bool(attribute.signs & (terms | kinds_of(terms)))


def _after(trigger: str, link: str, words: Placed) -> Iterator[str]:
    for index, (word, slot) in enumerate(words):
        matches = trigger == word.term or word.term in KINDS.get(trigger, ())
        if matches and slot in {VERB, OBJECT} and (link == OBJECT or not _acts_on_thing(word)):
            yield from (value.term for value, place in words[index + 1 :] if place == link)


def _acts_on_thing(word: Word) -> bool:
    """Tells "moved the standup to Slack" from "moved house to Leeds"."""
    objects = frozenset(stem(child.lemma_) for child in word.head.rights if child.dep_ == "dobj")
    return word.term in VERBS["replacing"] and bool(objects) and not kinds_of(objects)


def _members(attribute: Attribute, words: Placed) -> Iterator[str]:
    stated = [word for word, slot in words if slot in {OBJECT, "to"}]
    members = [word for word in stated if word.term in KINDS[attribute.kind]]
    # One is a nurse, but has a doctor.
    if any(word.is_name or word.head.dep_ in {"attr", "oprd"} for word in members):
        yield from (word.term for word in stated)
