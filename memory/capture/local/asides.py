"""Facts that a request gives away: "write a card for my aunt Vi", "can my Prius tow this?"."""

from dataclasses import replace
from itertools import pairwise

import regex

from core.language import parse_grammar
from memory.capture.attributes import described
from memory.capture.local.grammar import is_request, is_unreal
from memory.capture.local.people import Someone, people_in
from memory.capture.local.trimming import punctuated
from memory.capture.local.worth import SMALL_TALK, ScoredClause, stated
from memory.capture.prose import QUOTATION
from memory.capture.statements import Statement, Utterance
from memory.capture.words import GRAMMAR

BAR = 0.5
HIGH_BAR = 0.8
LONGEST = 200
IMPORTANCE = 0.4
# The speaker of "how do I...?" has said nothing of themselves.
ASKING = regex.compile(r"(?i)\b(?:how|what) (?:do|can|could|should|would) (?:i|we)\b|\bhelp me\b")


def given_away(
    utterance: Utterance, said: list[ScoredClause], found: list[Statement]
) -> list[Statement]:
    """What the requests among these clauses add to the statements already found in them."""
    known = " ".join(statement.text for statement in found).casefold()
    requests = [
        clause for clause in said if _is_own_request(clause) and clause.text.casefold() not in known
    ]
    people = [person for clause in requests for person in people_in(parse_grammar(clause.text))]
    named = [p for p in people if p.name and p.relation and p.name.casefold() not in known]
    if named:
        return [_introduction(utterance, person) for person in named]
    kept = [] if found else [_with_its_sequel(utterance, *pair) for pair in pairwise(said)]
    kept += [_as_asked(utterance, clause, HIGH_BAR if found else BAR) for clause in requests]
    return [statement for statement in kept if statement][:1]


def _is_own_request(clause: ScoredClause) -> bool:
    if clause.scores is SMALL_TALK or QUOTATION in clause.text or clause.uses_turns:
        return False
    doc = parse_grammar(clause.text)
    is_of_them = GRAMMAR["speaker"].within(ASKING.sub("", clause.text))
    return is_of_them and is_request(doc) and not is_unreal(doc)


def _introduction(utterance: Utterance, person: Someone) -> Statement:
    """ "Ingrid is my friend" leaves room for another, as "My friend is Ingrid" would not."""
    text = punctuated(f"{person.name} is {person.relation}")
    return described(text, "fact", "family", utterance.at)


def _as_asked(utterance: Utterance, request: ScoredClause, bar: float) -> Statement | None:
    """It is kept as it is: "my Prius" is a thing that they have, but "my Ozempic" is not."""
    scores = request.scores
    worth = scores.of("aside", "fact")
    if worth < bar or scores.of("aside") < bar / 2 or len(request.text) > LONGEST:
        return None
    statement = stated(utterance, request.text, "fact", scores, worth)
    is_health = statement.fact_type == "health"
    return statement if is_health else replace(statement, importance=IMPORTANCE)


def _with_its_sequel(
    utterance: Utterance, question: ScoredClause, sequel: ScoredClause
) -> Statement | None:
    """ "Mine are both under two" means something only after "Which pram fits twins?"."""
    text, worth = f"{question.text} {sequel.text}", sequel.scores.of("fact")
    follows = question.text.endswith("?") and GRAMMAR["pointing_back"].opening(sequel.text)
    if not follows or worth < BAR or len(text) > LONGEST or QUOTATION in text:
        return None
    statement = stated(utterance, text, "fact", sequel.scores, worth)
    return replace(statement, uses_turns=question.uses_turns | sequel.uses_turns)
