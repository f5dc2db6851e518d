"""Notices that a goal or an open loop is done or called off."""

from collections.abc import Sequence

from memory.language import is_english

from ..lexicon import NOUNS, PROGRESS, VERBS, Terms
from ..reading import Fact, Reading, read
from ..verdicts import Claim
from .pairs import clashing

FRAMING = VERBS["intending"] | NOUNS["unit"] | NOUNS["errand"]


def completed(text: str, open_items: Sequence[Claim]) -> list[int]:
    """The indexes of the items that a message reports as done or cancelled."""
    if not open_items or not is_english(text):
        return []
    report = read(text)
    return [index for index, item in enumerate(open_items) if closes(report, read(item.text))]


def closes(report: Reading, item: Reading) -> bool:
    tasks = [task for task in item.facts if task.terms - FRAMING]
    return bool(tasks) and all(any(_closes(fact, task) for fact in report.facts) for task in tasks)


def _closes(fact: Fact, task: Fact) -> bool:
    if "question" in fact.markers or "tentative" in fact.markers or not _is_about(fact, task):
        return False
    return _calls_off(fact, task) or (_is_done(fact, task) and not _recurs(task))


def _is_about(fact: Fact, task: Fact) -> bool:
    if not fact.subject - FRAMING <= task.covered and (fact.owners or fact.subject & fact.names):
        return False
    matter = _matter(task)
    missing = matter - fact.covered
    if not missing:
        return True
    # Detail may be left out, but not changed: "the gas bill" is not "the water bill".
    others = {fact.slots[term] for term in fact.values - task.covered - FRAMING}
    spare = all(task.slots[term] not in {"-", "subject"} for term in missing)
    return spare and missing < matter and not others & {task.slots[term] for term in missing}


def _matter(task: Fact) -> Terms:
    return task.terms - FRAMING - task.verbs or task.terms - FRAMING


def _calls_off(fact: Fact, task: Fact) -> bool:
    if fact.does("intending"):
        return fact.denied and not task.denied
    if "negation" in fact.markers:
        return "decid" in fact.verbs and not task.denied
    # "I stopped taking the pills" ends a loop, but "I want to stop" does not.
    return bool(fact.verbs & PROGRESS["dropped"]) and fact.accomplished


def _is_done(fact: Fact, task: Fact) -> bool:
    hedges = (fact.verbs | fact.terms) & PROGRESS["partial"] - task.verbs - task.terms
    if hedges or fact.intended or fact.markers & {"negation", "history"}:
        return False
    if clashing(fact.amounts, task.amounts) & {"number", "year"}:
        return False
    said_done = bool((fact.verbs | fact.terms) & PROGRESS["done"])
    action = task.verbs - FRAMING
    same_action = action <= fact.verbs | fact.terms if action else not fact.verbs - FRAMING
    return (said_done and (fact.accomplished or fact.copular)) or (
        fact.accomplished and same_action and not fact.copular
    )


def _recurs(task: Fact) -> bool:
    return "period" in task.amounts or "habit" in task.markers
