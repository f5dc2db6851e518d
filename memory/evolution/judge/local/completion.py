"""Notices that a goal or an open loop is done or called off."""

from collections.abc import Sequence

from ..lexicon import NOUNS, PHRASES, PROGRESS, VERBS, Terms, stem
from ..reading import Fact, Reading, read
from ..reading.clauses import OBJECT, SUBJECT, VERB
from ..verdicts import Claim
from .pairs import clashing
from .plain import is_readable, tokens

FRAMING = VERBS["intending"] | NOUNS["errand"]
CORE_SLOTS = frozenset({SUBJECT, VERB, OBJECT})
OTHERS = frozenset({"he", "she"})


def completed(text: str, open_items: Sequence[Claim]) -> list[int]:
    """The indexes of the items that a message reports as done or cancelled."""
    if not open_items or not is_readable(text):
        return []
    # Most messages name no open item, and need no parse.
    words = frozenset(PHRASES.get(word, stem(word)) for word in tokens(text))
    items = enumerate(read(item.text) for item in open_items)
    return [index for index, item in items if _named(item, words) and closes(read(text), item)]


def _named(item: Reading, words: Terms) -> bool:
    matter = (term for task in item.facts for term in _matter(task))
    return any(term in words or stem(term.split()[-1]) in words for term in matter)


def closes(report: Reading, item: Reading) -> bool:
    tasks = [task for task in item.facts if _matter(task)]
    return bool(tasks) and all(any(_closes(fact, task) for fact in report.facts) for task in tasks)


def _closes(fact: Fact, task: Fact) -> bool:
    if fact.markers & {"question", "tentative", "history"} or not _is_about(fact, task):
        return False
    recurs = "period" in task.amounts or "habit" in task.markers
    return _calls_off(fact, task) or (not recurs and _is_done(fact, task))


def _matter(task: Fact) -> Terms:
    """What the task is about: "plumber" in "call the plumber"."""
    return task.terms - FRAMING - task.verbs - NOUNS["unit"] or task.terms - FRAMING


def _is_about(fact: Fact, task: Fact) -> bool:
    someone_else = (fact.owners | fact.subject & (fact.names | OTHERS)) - task.subject
    if someone_else or task.owners - fact.covered:
        return False
    missing = _matter(task) - fact.covered
    # Detail may be left out, but not the thing itself, nor may it be changed.
    slots = {task.slots[term] for term in missing}
    others = {fact.slots[term] for term in fact.values - task.covered - FRAMING}
    return 2 * len(missing) <= len(_matter(task)) and not slots & (CORE_SLOTS | others)


def _calls_off(fact: Fact, task: Fact) -> bool:
    if fact.does("intending") or "decid" in fact.verbs:
        return fact.denied and not task.denied and fact.verbs - FRAMING <= task.verbs | {"decid"}
    if "negation" in fact.markers or not fact.verbs & PROGRESS["dropped"]:
        return False
    # "Stopped in Japan" and "stopped eating in Japan" leave the trip standing.
    direct = {fact.slots.get(term) for term in _matter(task)} & (CORE_SLOTS | {"on", "about"})
    return bool(direct) and fact.predicate in task.terms | {""}


def _is_done(fact: Fact, task: Fact) -> bool:
    said = fact.verbs | fact.terms
    hedges = said & PROGRESS["partial"] - task.verbs - task.terms
    if hedges or fact.intended or "negation" in fact.markers:
        return False
    if clashing(fact.amounts, task.amounts) & {"number", "year"}:
        return False
    if said & PROGRESS["done"]:
        return fact.accomplished or fact.copular
    return fact.accomplished and _does_the_deed(fact, task)


def _does_the_deed(fact: Fact, task: Fact) -> bool:
    deed = task.verbs - FRAMING
    if not deed:
        return not (fact.copular or fact.verbs or fact.values - task.covered - FRAMING)
    # "The plumber called" is not "call the plumber", and one lesson is not "learn Spanish".
    reversed_roles = fact.subject & _matter(task) - task.subject and not fact.passive
    return deed <= fact.verbs and not deed & PROGRESS["gradual"] and not reversed_roles
