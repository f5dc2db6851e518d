"""Find the dates that a sentence mentions, and write them out so that they stay true."""

from dataclasses import dataclass
from datetime import date, timedelta

import regex

from core.language import parse_grammar
from core.language.dates import find_rewritable
from core.language.dates.periods import Period
from core.language.dates.repeats import find_repeat
from memory.capture.words import CUES, GRAMMAR

ONE_OFF_KINDS = frozenset({"event", "open_loop", "gratitude", "goal", "note"})
YEAR = regex.compile(r"\b(?:19|20)\d\d\b|\blast year\b|\byears ago\b")
FORWARD = regex.compile(r"(?i)\b(?:to|until|till|by|for|starting) $")
BACKWARD = regex.compile(r"(?i)\bsince $")
# After these a date needs no preposition of its own.
GOVERNED = regex.compile(
    r"(?i)\b(?:on|in|by|for|from|since|until|till|to|of|before|after|over|during|through|than"
    r"|between|early|late|the|my|our|your|their) $"
)
# "Friday deploys are fine" and "we never deploy on Friday" are about every Friday.
PLURAL = regex.compile(r"(?i) (?!(?:was|has|does|thanks|works|suits|sounds|looks)\b)\w+[^\Wsiu]s\b")
PROHIBITION = regex.compile(r"(?i)\b(?:never|don't|do not|no \w+s)\b")
COPULA = regex.compile(r"(?i) (?:is|was|has|will)\b")
NEARLY_A_YEAR = timedelta(days=300)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    period: Period


def find_mentions(text: str, today: date, kind: str) -> list[Mention]:
    """In reading order. The "Friday" of a habit or a standing fact is no date, and is left out."""
    mentions = []
    for expression in find_rewritable(text):
        match = expression.match
        direction = _direction(text, match.start(), kind)
        is_date = expression.form.anchored or _is_one_off(text, match, kind, direction)
        period = expression.period(today, direction or 1) if is_date else None
        if period and (kind == "open_loop" or not _year_is_in_doubt(match, period, today)):
            mentions.append(Mention(match.start(), match.end(), period))
    return mentions


def with_dates(text: str, today: date, kind: str) -> str:
    """Turn "I moved yesterday" into "I moved on 23 May 2023"."""
    for mention in reversed(find_mentions(text, today, kind)):
        text = _written_out(
            text[: mention.start],
            text[mention.start : mention.end],
            text[mention.end :],
            mention.period,
        )
    return text


def _written_out(before: str, said: str, after: str, period: Period) -> str:
    if regex.search(r"\d{4}", said):
        return before + said + after
    if after.startswith("'s"):
        return f"{before}{said}'s ({period.name}){after[2:]}"
    before = regex.sub(r"(?i)^just $", "", before)
    stands_bare = GOVERNED.search(before) or (not before and COPULA.match(after))
    words = period.name if stands_bare else f"{period.preposition} {period.name}".strip()
    return before + (words if before else words[0].upper() + words[1:]) + after


def _year_is_in_doubt(match: regex.Match[str], period: Period, today: date) -> bool:
    """Said in June, "I'm sad about leaving on 25 May" has the tense of next year's May."""
    is_yearless = match["month"] and match["day"] and not match["year"]
    return bool(is_yearless) and abs(period.first - today) > NEARLY_A_YEAR


def _is_one_off(text: str, match: regex.Match[str], kind: str, direction: int) -> bool:
    is_weekday = match["weekday"] and not match["day"]
    if is_weekday and PLURAL.match(text, pos=match.end()):
        return False
    if kind == "open_loop":
        repeat = find_repeat(text)
        return not (repeat and repeat.start <= match.start() < repeat.end)
    if is_weekday and direction > 0 and PROHIBITION.search(text, endpos=match.start()):
        return False
    elsewhere = text[: match.start()] + text[match.end() :]
    if CUES["habit"].find(text) or CUES["undated"].find(text) or YEAR.search(elsewhere):
        return False
    return direction != 0 and (kind in ONE_OFF_KINDS or (kind == "fact" and direction < 0))


def _direction(text: str, position: int, kind: str) -> int:
    """Back (-1) or forward (1) in time, by the preposition or else by the nearest verb's tense.

    0 when the tense does not tell, as in "we agreed on a launch on Friday".
    """
    if BACKWARD.search(text[:position]):
        return -1
    if kind in ("open_loop", "goal") or FORWARD.search(text[:position]):
        return 1
    verbs = [token for token in parse_grammar(text) if token.pos_ in ("VERB", "AUX")]
    verb = next((v for v in reversed(verbs) if v.idx < position), verbs[0] if verbs else None)
    if verb is None:
        return 1
    if verb.lemma_ in CUES["looking_ahead"] and len(text[verb.idx : position].split()) > 2:
        return 0
    # "went to see" happened, while "decided to go" is still to come.
    while verb.dep_ in ("xcomp", "advcl", "pcomp", "acl", "conj") and verb.tag_ in ("VB", "VBG"):
        if verb.head.lemma_ in CUES["looking_ahead"]:
            return 1
        verb = verb.head
    helpers = [child.tag_ for child in verb.children if child.dep_ in ("aux", "auxpass")]
    is_perfect = verb.tag_ == "VBN" and not any(c.dep_ == "auxpass" for c in verb.children)
    is_unmarked_past = kind == "event" and not helpers and verb.lower_ in GRAMMAR["unmarked_pasts"]
    return -1 if is_perfect or is_unmarked_past or "VBD" in (verb.tag_, *helpers) else 1
